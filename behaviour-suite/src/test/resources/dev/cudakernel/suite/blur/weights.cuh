#pragma once

struct Weights {
  float centre, side;
};
