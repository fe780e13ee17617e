__global__ void blur(const float* in, float* out, int n) {}
