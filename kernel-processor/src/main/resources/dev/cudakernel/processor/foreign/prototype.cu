namespace cudakernel {
template <class... T> struct list { static constexpr int count = sizeof...(T); };
template <class... T> __device__ list<T...> parameters(void (*)(T...));

// Past the end of the list stands a type that fits anything, so that only the count is reported.
struct absent {};
template <int I, class L> struct at { using type = absent; };
template <class T, class... R> struct at<0, list<T, R...>> { using type = T; };
template <int I, class T, class... R> struct at<I, list<T, R...>> : at<I - 1, list<R...>> {};

template <class T> constexpr char kind = __is_class(T) || __is_union(T) ? 's' : 'i';
template <> constexpr char kind<bool> = 'b';
template <> constexpr char kind<float> = 'f';
template <> constexpr char kind<double> = 'f';
template <class T> constexpr char kind<T*> = 'p';

template <class T> struct pointee { using type = T; static constexpr bool pointer = false, writable = false; };
template <class T> struct pointee<T*> { using type = T; static constexpr bool pointer = true, writable = true; };
template <class T> struct pointee<const T*> : pointee<T*> { static constexpr bool writable = false; };
template <class T> struct pointee<volatile T*> : pointee<T*> {};
template <class T> struct pointee<const volatile T*> : pointee<const T*> {};
template <class T> struct pointee<T* __restrict__> : pointee<T*> {};
template <> struct pointee<void*> : pointee<void**> {};
template <class T> constexpr bool writable = pointee<T>::writable;

// A 16-bit integer may stand for a half, which is a class.
template <class T> __device__ constexpr bool fits(bool array, char wanted, int size) {
  using E = typename pointee<T>::type;
  return array == pointee<T>::pointer && sizeof(E) == size && (kind<E> == wanted || (kind<E> == 's' && wanted == 'i' && size == 2));
}
template <> __device__ constexpr bool fits<absent>(bool, char, int) { return true; }
}  // namespace cudakernel
