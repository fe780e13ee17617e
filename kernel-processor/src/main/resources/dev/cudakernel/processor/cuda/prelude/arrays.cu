// Arrays, their storage, and wide accesses. Prelude.java explains the lines that start a part.

//: Array
template <class T> struct Array {
  T* data;
  int length;
  __device__ T& operator[](int index) const { return data[index]; }
};

//: Row Array
// The storage of an array whose length is constant.
template <class T, int N> struct Row { T data[N > 0 ? N : 1]; };
template <class T, int N> __device__ Array<T> view(const Row<T, N>& row) { return {(T*) row.data, N}; }

//: view Row

//: Origin
// For bulk copies: the tensor map of the argument that a matrix belongs to, and its indices there, the innermost first.
struct Origin { const void* map; int z, w; };

//: Rows Array
// An argument that is an array of arrays. Each row is the first one, moved on by a multiple of the stride in elements.
template <class T> __device__ Array<T> moved(Array<T> array, long long elements) { return {array.data + elements, array.length}; }
template <class R, class S> struct Rows {
  R first;
  int length;
  S stride;
  Origin origin;  //? Origin
  __device__ R operator[](int index) const {
    R row = moved(first, (long long) index * stride);
    if constexpr (sizeof(R) > sizeof(Array<char>)) row.origin = {origin.map, index, origin.z};  //? Origin
    return row;
  }
  // A row that does not exist has no elements.
  __device__ R orEmpty(int index) const { return (unsigned) index < (unsigned) length ? (*this)[index] : R{}; }
};
template <class R, class S> __device__ Rows<R, S> moved(Rows<R, S> rows, long long elements) {
  return {moved(rows.first, elements), rows.length, rows.stride};
}

//: set_field
// It leaves the other fields alone, which other threads may be writing.
template <int OFFSET, class S, class T> __device__ void set_field(S* object, T value) { *(T*) ((char*) object + OFFSET) = value; }

//: inner_element
// An element of an array that lies within a struct. The last parameter only gives the type. The optimiser may compute
// this ahead of the index's check, so a bad index reads the first element. NVVM drops the test where the check came first.
template <class S, class W> __device__ __forceinline__ W inner_element(const S& holder, int offset, int index, int length, W) {
  return {((const decltype(W::value)*) ((const char*) &holder + offset))[(unsigned) index < (unsigned) length ? index : 0]};
}

//: set_inner_element
template <class S, class T> __device__ void set_inner_element(S* holder, int offset, int index, T value) {
  ((T*) ((char*) holder + offset))[index] = value;
}

//: copied
// Converts to the struct of an inner array, which then has a copy of the elements.
template <class T> struct Copied {
  const T* from;
  template <class S> __device__ __forceinline__ operator S() const {
    S copy;
    for (unsigned i = 0; i < sizeof copy / sizeof(T); i++) copy.elements.data[i] = from[i];
    return copy;
  }
};
template <class T> __device__ Copied<T> copied(const T* from) { return {from}; }

//: Aligned
// __builtin_assume_aligned would do, but it makes the compiler forget __restrict__.
template <int N, class T> struct alignas(N) Aligned { T value; };

//: load Array Aligned
template <int N, class T> __device__ T load(Array<T> array, int index) {
  Aligned<N, T> whole = ((const Aligned<N, T>*) array.data)[index];
  return whole.value;
}

//: load_into Aligned
template <int N, class T> __device__ __forceinline__ void load_into(T* to, const T* from) {
  using Wide = Aligned<N * sizeof(T), T[N]>;
  Wide whole = *(const Wide*) from;
#pragma unroll
  for (int i = 0; i < N; i++) to[i] = whole.value[i];
}

//: store_wide Aligned
// Stores a struct in one wide access. NVVM splits a struct's store into one for each field, and fails to rejoin them
// if it has moved any out of a branch. So the value is copied into words of another size than the fields, which it keeps whole.
template <int BYTES> struct Word { using Type = unsigned long long; };
template <> struct Word<4> { using Type = unsigned; };
template <> struct Word<2> { using Type = unsigned short; };
template <int N, class T> __device__ void store_wide(void* at, T value) {
  using Piece = typename Word<N == 16 && alignof(T) == 8 ? 4 : N>::Type;
  Aligned<N, Piece[sizeof(T) / sizeof(Piece)]> words;
  memcpy(&words, &value, sizeof value);
  *(decltype(words)*) at = words;
}

//: store Array store_wide
template <int N, class T> __device__ void store(Array<T> array, int index, T value) {
  store_wide<N>(array.data + index, value);
}

//: Vector
template <class T> struct Vector { T data[16 / sizeof(T)]; };

//: load_vector Vector Aligned opaque
// The misaligned address is hidden from NVVM, which for sm_100 and later would merge both branches into the wide access.
template <class T> __device__ __forceinline__ Vector<T> load_vector(const T* at) {
  if ((unsigned long long) at % 16 != 0) return *(const Vector<T>*) (at + opaque(0));
  Aligned<16, Vector<T>> whole = *(const Aligned<16, Vector<T>>*) at;
  return whole.value;
}

//: store_vector Vector store_wide opaque
// The misaligned address is hidden from NVVM, so that it shares no store between the branches.
template <class T> __device__ __forceinline__ void store_vector(T* at, Vector<T> value) {
  if ((unsigned long long) at % 16 == 0) store_wide<16>(at, value);
  else *(Vector<T>*) (at + opaque(0)) = value;
}

//: load_words Vector load_vector
// Sixteen bytes of narrow elements, which stay in four registers.
template <class T> __device__ __forceinline__ Vector<int> load_words(const T* at) {
  if ((unsigned long long) at % 4 == 0) return load_vector((const int*) at);
  Vector<T> narrow = *(const Vector<T>*) (at + opaque(0));
  Vector<int> words;
  memcpy(&words, &narrow, sizeof words);
  return words;
}

//: store_words Vector store_vector
template <class T> __device__ __forceinline__ void store_words(T* at, Vector<int> words) {
  if ((unsigned long long) at % 4 == 0) return store_vector((int*) at, words);
  Vector<T> narrow;
  memcpy(&narrow, &words, sizeof words);
  *(Vector<T>*) (at + opaque(0)) = narrow;
}

//: Run Array
// A thread's copy, in registers, of N neighbouring elements of an array. The block's first thread has those from "start" on.
// With ALONE, each thread has a start of its own.
template <class T, int N, bool ALONE = false> struct Run {
  struct alignas(sizeof(T) * N) Wide { T data[N]; };
  Array<T> array;
  int start;
  Wide values;
  bool written[N];
  __device__ bool fits() const {
    return start >= 0 && start <= array.length - N * (ALONE ? 1 : (int) blockDim.x) && (unsigned long long) (array.data + start) % sizeof(Wide) == 0;
  }
  __device__ T* own() const { return array.data + start + (ALONE ? 0 : N * threadIdx.x); }
  __device__ void load() { values = *(const Wide*) own(); }
  __device__ Array<T> element(int i) { return {values.data + i, 1}; }
  __device__ Array<bool> flag(int i) { return {written + i, 1}; }
  __device__ void store() const {
    bool all = true;
#pragma unroll
    for (int i = 0; i < N; i++) all &= written[i];
    if (all) *(Wide*) own() = values;
#pragma unroll
    for (int i = 0; i < N; i++) if (!all && written[i]) own()[i] = values.data[i];
  }
};

//: Window Run
// A Run that is only read, as by a stencil. It also holds BEFORE elements to its left and AFTER to its right.
template <class T, int N, int BEFORE, int AFTER, bool ALONE = false> struct Window {
  Array<T> array;
  int start;
  T values[BEFORE + N + AFTER];
  __device__ bool fits() const { return Run<T, N, ALONE>{array, start}.fits(); }
  __device__ void load() {
    Run<T, N, ALONE> middle = {array, start};
    middle.load();
    int first = start + (ALONE ? 0 : N * threadIdx.x);
#pragma unroll
    for (int i = -BEFORE; i < N + AFTER; i++) {
      if (i >= 0 && i < N) values[BEFORE + i] = middle.values.data[i];
      else values[BEFORE + i] = (i < 0 ? first >= -i : array.length - first > i) ? middle.own()[i] : T{};
    }
  }
  __device__ Array<T> element(int i) { return {values + i, BEFORE + 1 + AFTER}; }
};

//: Head Array
// The first N elements of an array that is only read, such as a filter's weights. A thread loads them once for all its indices.
template <class T, int N> struct Head {
  Array<T> array;
  T values[N];
  __device__ bool fits() const { return array.length >= N; }
  __device__ void load() {
#pragma unroll
    for (int i = 0; i < N; i++) values[i] = array[i];
  }
  __device__ Array<T> element(int) { return {values, N}; }
};

//: clear Array
template <class T> __device__ __forceinline__ void clear(Array<T> array) {
  for (int i = 0; i < array.length; i++) array[i] = T{};
}

//: dynamic Array
extern __shared__ __align__(16) char dynamic_memory[];
template <class T> __device__ Array<T> dynamic(int length, int start) { return {(T*) (dynamic_memory + start), length}; }
