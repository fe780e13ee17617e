// The instructions of the library of tiles. Prelude.java explains the lines that start a part.

//: put_words store_wide
__device__ __forceinline__ void put_words(void* at, int low, int high) { store_wide<8>(at, int2{low, high}); }

//: put_piece store_wide
__device__ __forceinline__ void put_piece(void* at, int a, int b, int c, int d) { store_wide<16>(at, int4{a, b, c, d}); }

//: has_aligned_rows is_aligned
template <class M> __device__ bool has_aligned_rows(M matrix) { return is_aligned(matrix.first.data, 16) && matrix.stride % 8 == 0; }

//: copy_part is_aligned shared_address
// It reads nothing if the count is not positive, so the source may then be anywhere.
__device__ __forceinline__ void copy_part(void* to, const void* from, int count) {
  if (count > 0 && is_aligned(from, 16)) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
        : : "r"(shared_address(to)), "l"(__cvta_generic_to_global(from)), "r"(2 * count) : "memory");
    return;
  }
  unsigned words[4] = {};
#pragma unroll
  for (int i = 0; i < 8; i++) if (i < count) words[i / 2] |= (unsigned) ((const unsigned short*) from)[i] << i % 2 * 16;
  *(uint4*) to = {words[0], words[1], words[2], words[3]};
}

//: load_matrices shared_address
__device__ __forceinline__ int4 load_matrices(const void* row, bool transposed) {
  int4 v;
  if (transposed) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
        : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w) : "r"(shared_address(row)) : "memory");
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
        : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w) : "r"(shared_address(row)) : "memory");
  }
  return v;
}

//: init_tile_barrier shared_address
__device__ inline void init_tile_barrier(void* at) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" : : "r"(shared_address(at)) : "memory");
}

//: expect_tile shared_address
__device__ inline void expect_tile(void* barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" : : "r"(shared_address(barrier)), "r"(bytes) : "memory");
}

//: has_tile shared_address
__device__ inline bool has_tile(void* barrier, int phase) {
  int ended;
  asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
      : "=r"(ended) : "r"(shared_address(barrier)), "r"(phase & 1) : "memory");
  return ended;
}

//: arrives_last shared_address
__device__ inline bool arrives_last(void* counter, int arrivals) {
  int earlier;
  asm volatile("atom.acq_rel.cta.shared.inc.u32 %0, [%1], %2;" : "=r"(earlier) : "r"(shared_address(counter)), "r"(arrivals - 1) : "memory");
  return earlier == arrivals - 1;
}

//: load_tile_box Origin TensorMap shared_address outlast_copies
template <class M> __device__ void load_tile_box(void* to, M matrix, int row, int column, void* barrier) {
  asm volatile("cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, %4, %5}], [%6];"
      : : "r"(shared_address(to)), "l"(matrix.origin.map), "r"(column), "r"(row), "r"(matrix.origin.z), "r"(matrix.origin.w),
      "r"(shared_address(barrier)) : "memory");
}

//: pin_words
__device__ __forceinline__ void pin_words(int* words, int count) {
#pragma unroll
  for (int i = 0; i < count; i++) asm volatile("" : "+r"(words[i]) : : "memory");
}
