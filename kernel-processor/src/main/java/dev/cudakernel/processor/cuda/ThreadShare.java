package dev.cudakernel.processor.cuda;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.FastPath;
import dev.cudakernel.processor.ir.Layout;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Stmt;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How many indices a thread takes in one step of a kernel that returns a value. More of them keep
 * more loads in flight and need fewer shuffles each, but take registers and repeat the kernel's
 * code. Both numbers are powers of two, so they do not change the result.
 *
 * @param items how many places in the range it works at
 * @param elements how many neighbouring indices it takes at each, as the elements of a vector
 */
record ThreadShare(int items, int elements) {
  private static final int MAX_ITEMS = 4;

  /** The most bytes of vectors that a thread loads ahead. */
  private static final int MAX_LOADED_BYTES = 128;

  /** The most statements, with the kernel repeated for each index. */
  private static final int MAX_STATEMENTS = 800;

  /** Items trade places in shared memory, of which larger values would take too much. */
  private static final int MAX_VALUE_BYTES = 16;

  /** {@code path} is null for an entry that calls the kernel itself. */
  static ThreadShare of(Program program, @Nullable FastPath path) {
    FastPath.Vectorized vectorized = path == null ? null : path.vectorized();
    int elements = vectorized == null ? 1 : vectorized.count();
    List<Stmt> code =
        program.statementsFrom(
            vectorized != null
                ? vectorized.function()
                : path == null ? program.kernel().id() : path.function());
    // A loop that is too long for vectors is enough work for a thread.
    if ((vectorized == null && code.stream().anyMatch(Stmt.Loop.class::isInstance))
        || Layout.size(requireNonNull(program.reduction()).type()) > MAX_VALUE_BYTES) {
      return new ThreadShare(1, elements);
    }
    long bytes = vectorized == null ? 0 : bytesOf(vectorized);
    int items = MAX_ITEMS;
    while (items > 1
        && (items * bytes > MAX_LOADED_BYTES || items * elements * code.size() > MAX_STATEMENTS)) {
      items /= 2;
    }
    return new ThreadShare(items, elements);
  }

  private static long bytesOf(FastPath.Vectorized vectorized) {
    return vectorized.runs().stream()
        .mapToLong(
            run ->
                (run.before() + vectorized.count() + run.after())
                    * Layout.size(((ArrayType) run.array().type()).element()))
        .sum();
  }

  int indices() {
    return items * elements;
  }
}
