package dev.cudakernel.processor.cuda;

import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Owns every identifier of one file. It keeps the source's name wherever C allows it. */
final class Namer {
  /** C++'s keywords that Java lacks, CUDA's own names, and the names in what the writers emit. */
  private static final String RESERVED =
      """
      alignas alignof and and_eq asm auto bitand bitor bool char8_t char16_t char32_t co_await
      co_return co_yield compl concept const const_cast consteval constexpr constinit decltype delete
      dynamic_cast explicit export extern friend goto inline mutable namespace noexcept not not_eq
      nullptr operator or or_eq register reinterpret_cast requires restrict signed sizeof
      static_assert static_cast struct template thread_local typedef typeid typename typeof union
      unsigned using virtual wchar_t xor xor_eq boolean byte class new this
      threadIdx blockIdx blockDim gridDim warpSize errno linux unix stdin stdout stderr main
      offsetof va_arg va_start va_end va_copy math_errhandling
      java fault fmod fmodf
      """;

  /** What a macro of the compiler or of a header could be called. */
  private static final Pattern MACRO_LIKE =
      Pattern.compile("[A-Z][A-Z0-9]{2,}|[A-Z]+_[A-Z0-9].*|cu(da)?[A-Z].*|CUDA.*");

  private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_]\\w*");

  private final Set<String> taken = new HashSet<>();
  private final Map<String, Integer> nextSuffix = new HashMap<>();
  private final Deque<List<String>> scopes = new ArrayDeque<>();

  Namer() {
    reserveAllIn(RESERVED);
  }

  /** Keeps variables from hiding what native code refers to. */
  void reserveAllIn(String code) {
    IDENTIFIER.matcher(code).results().forEach(word -> taken.add(word.group()));
  }

  /** A name that nothing visible has. It is free again when the current scope ends. */
  String fresh(String hint) {
    String base = legal(hint);
    String name = base;
    while (!taken.add(name)) {
      name = base + "_" + (nextSuffix.merge(base, 1, Integer::sum) + 1);
    }
    if (!scopes.isEmpty()) {
      scopes.peek().add(name);
    }
    return name;
  }

  void inScope(Runnable writing) {
    scopes.push(new ArrayList<>());
    writing.run();
    scopes.pop().forEach(taken::remove);
    if (scopes.isEmpty()) {
      nextSuffix.clear();
    }
  }

  private static String legal(String hint) {
    String ascii =
        hint.codePoints()
            .mapToObj(
                c ->
                    c >= 128
                        ? "u" + Integer.toHexString(c)
                        : Character.isLetterOrDigit(c) ? Character.toString(c) : "_")
            .collect(joining());
    // C++ keeps names with a leading or a double underscore for itself.
    String name = ascii.replaceAll("_+", "_").replaceAll("^_|_$", "");
    return name.isEmpty() || Character.isDigit(name.charAt(0)) || MACRO_LIKE.matcher(name).matches()
        ? "v" + (name.isEmpty() ? "" : "_" + name)
        : name;
  }
}
