// The benchmark's algorithms as one would write them in CUDA C. Each takes the arguments of its Java
// kernel, and then any length that it needs.

#define KERNEL extern "C" __global__ void

KERNEL saxpy(float a, const float* __restrict__ x, float* __restrict__ y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

KERNEL chain(const float* __restrict__ x, const float* __restrict__ bias, const float* __restrict__ gate,
             float* __restrict__ out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    float scaled = 1.5f * x[i] + bias[i];
    out[i] = (scaled > 0 ? scaled : 0.01f * scaled) * gate[i] + 1;
  }
}

KERNEL stencil(const float* __restrict__ in, float* __restrict__ out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && x < n - 1 && y > 0 && y < n - 1) {
    int i = y * n + x;
    out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
  }
}

constexpr int TILE = 32, ROWS = 8, THREADS = 256;

KERNEL __launch_bounds__(TILE * ROWS) transpose(const float* __restrict__ in, float* __restrict__ out, int n) {
  __shared__ float tile[TILE][TILE + 1];
  int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
  for (int j = 0; j < TILE; j += ROWS) {
    if (x < n && y + j < n) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * n + x];
  }
  __syncthreads();
  x = blockIdx.y * TILE + threadIdx.x, y = blockIdx.x * TILE + threadIdx.y;
  for (int j = 0; j < TILE; j += ROWS) {
    if (x < n && y + j < n) out[(y + j) * n + x] = tile[threadIdx.x][threadIdx.y + j];
  }
}

static __device__ int warp_sum(int sum) {
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
  return sum;
}

KERNEL __launch_bounds__(THREADS) reduction(const int* __restrict__ in, int* __restrict__ total, int n) {
  __shared__ int partial[THREADS / 32];
  int sum = 0;
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) sum += in[i];
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x < 32) {
    sum = warp_sum(threadIdx.x < THREADS / 32 ? partial[threadIdx.x] : 0);
    if (threadIdx.x == 0) atomicAdd(total, sum);
  }
}

KERNEL __launch_bounds__(THREADS) histogram(const unsigned char* __restrict__ in, int* __restrict__ bins, int n) {
  __shared__ int own[THREADS];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) atomicAdd(&own[in[i]], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

KERNEL naive_matmul(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int n) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= n || row >= n) return;
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

KERNEL __launch_bounds__(TILE * TILE)
tiled_matmul(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int n) {
  __shared__ float tileA[TILE][TILE];
  __shared__ float tileB[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int column = blockIdx.x * TILE + tx, row = blockIdx.y * TILE + ty;
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    tileA[ty][tx] = a[row * n + start + tx];
    tileB[ty][tx] = b[(start + ty) * n + column];
    __syncthreads();
    for (int k = 0; k < TILE; k++) sum += tileA[ty][k] * tileB[k][tx];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

KERNEL nbody(const float4* __restrict__ bodies, float* __restrict__ accelerations, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float4 own = bodies[i];
  float x = 0, y = 0, z = 0;
  for (int j = 0; j < n; j++) {
    float4 other = bodies[j];
    float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
    float inverse = rsqrtf(0.01f + dz * dz + dy * dy + dx * dx);
    float pull = other.w * inverse * inverse * inverse;
    x += dx * pull, y += dy * pull, z += dz * pull;
  }
  accelerations[3 * i] = x, accelerations[3 * i + 1] = y, accelerations[3 * i + 2] = z;
}

static __device__ float normal(float d) {
  float k = 1 / (0.2316419f * fabsf(d) + 1);
  float series = k * (k * (k * (k * (k * 1.3302745f - 1.8212559f) + 1.7814779f) - 0.35656378f) + 0.31938154f);
  float tail = 0.3989423f * expf(-0.5f * d * d) * series;
  return d > 0 ? 1 - tail : tail;
}

KERNEL black_scholes(const float* __restrict__ spot, const float* __restrict__ strike, const float* __restrict__ years,
                     float* __restrict__ call, float* __restrict__ put, int n) {
  constexpr float RATE = 0.02f, VOLATILITY = 0.3f;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float root = VOLATILITY * sqrtf(years[i]);
  float d1 = ((RATE + 0.5f * VOLATILITY * VOLATILITY) * years[i] + logf(spot[i] / strike[i])) / root;
  float discounted = strike[i] * expf(-RATE * years[i]);
  float price = spot[i] * normal(d1) - discounted * normal(d1 - root);
  call[i] = price;
  put[i] = price - spot[i] + discounted;
}

// The fused operations are spelled out, since the picture depends on their last bits.
KERNEL mandelbrot(int* __restrict__ steps, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  float re = fmaf(x, 3.0f / n, -2.0f), im = fmaf(y, 3.0f / n, -1.5f), a = 0, b = 0;
  int step = 0;
  for (; step < 512 && fmaf(a, a, b * b) <= 4; step++) {
    float next = fmaf(a, a, fmaf(-b, b, re));
    b = fmaf(2 * a, b, im);
    a = next;
  }
  steps[y * n + x] = step;
}

KERNEL sparse_product(const int* __restrict__ starts, const int* __restrict__ columns, const float* __restrict__ values,
                      const float* __restrict__ x, float* __restrict__ y, int rows) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
  y[row] = sum;
}

template <class Combine> static __device__ float reduce(float* partial, float value, Combine combine) {
  int t = threadIdx.x;
  partial[t] = value;
  __syncthreads();
  for (int step = THREADS / 2; step > 0; step /= 2) {
    if (t < step) partial[t] = combine(partial[t], partial[t + step]);
    __syncthreads();
  }
  float result = partial[0];
  __syncthreads();
  return result;
}

KERNEL __launch_bounds__(THREADS) softmax(const float* __restrict__ in, float* __restrict__ out, int n) {
  __shared__ float partial[THREADS];
  int start = blockIdx.x * n;
  float most = -3.4028235e38f;
  for (int i = threadIdx.x; i < n; i += THREADS) most = fmaxf(most, in[start + i]);
  most = reduce(partial, most, [](float a, float b) { return fmaxf(a, b); });
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += THREADS) sum += expf(in[start + i] - most);
  float scale = 1 / reduce(partial, sum, [](float a, float b) { return a + b; });
  for (int i = threadIdx.x; i < n; i += THREADS) out[start + i] = expf(in[start + i] - most) * scale;
}

KERNEL hash(const unsigned long long* __restrict__ keys, unsigned long long modulus, unsigned long long* __restrict__ out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned long long mixed = keys[i];
  for (int round = 0; round < 4; round++) mixed = (mixed ^ mixed >> 31) * 0x9E3779B97F4A7C15ull;
  out[i] = (mixed >> 1) % modulus;
}

// The arithmetic ceiling: eight independent fused operations in each pass.
KERNEL peak(float* out, int passes) {
  float values[8];
  for (int j = 0; j < 8; j++) values[j] = threadIdx.x + j;
#pragma unroll 32
  for (int pass = 0; pass < passes; pass++) {
    for (int j = 0; j < 8; j++) values[j] = values[j] * 0.999f + 0.5f;
  }
  float sum = 0;
  for (int j = 0; j < 8; j++) sum += values[j];
  if (sum < 0) *out = sum;
}
