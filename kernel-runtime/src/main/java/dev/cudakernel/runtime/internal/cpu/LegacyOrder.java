package dev.cudakernel.runtime.internal.cpu;

import java.util.HashSet;
import java.util.Set;

/** CUDA's rule that the legacy stream and the streams with the default flag wait for each other. */
final class LegacyOrder {
  final TaskLine legacy = new TaskLine();

  private final Set<TaskLine> others = new HashSet<>();

  synchronized TaskLine join() {
    TaskLine line = new TaskLine();
    others.add(line);
    return line;
  }

  synchronized void leave(TaskLine line) {
    others.remove(line);
  }

  /** Makes a line's later tasks wait for what the rule puts before them. */
  synchronized void catchUp(TaskLine line) {
    if (line == legacy) {
      others.forEach(legacy::follow);
    } else {
      line.follow(legacy);
    }
  }
}
