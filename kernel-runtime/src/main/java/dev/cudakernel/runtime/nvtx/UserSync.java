package dev.cudakernel.runtime.nvtx;

import dev.cudakernel.runtime.internal.cuda.NvtxTool.Call;

/**
 * A lock of your own as tools see it, while it is not held. It locks nothing itself.
 *
 * <pre>{@code
 * try (UserSync idle = domain.userSync("queue")) {
 *   UserSync.Acquiring attempt = idle.acquire();
 *   UserSync next = lock.tryLock() ? attempt.success().release() : attempt.failed();
 * }
 * }</pre>
 *
 * <p>Each call spends its state and returns the next. Using a spent state throws {@link
 * IllegalStateException}. Closing any state, spent or not, destroys the object.
 */
public final class UserSync implements AutoCloseable {
  private final SyncObject object;
  private final long turn;

  UserSync(SyncObject object) {
    this(object, 0);
  }

  private UserSync(SyncObject object, long turn) {
    this.object = object;
    this.turn = turn;
  }

  /** Says that this thread starts to wait for the lock. */
  public Acquiring acquire() {
    return new Acquiring(object, object.advance(turn, Call.SYNC_ACQUIRE_START));
  }

  /** Destroys the object. Closing twice does nothing. */
  @Override
  public void close() {
    object.close();
  }

  @Override
  public String toString() {
    return object.toString();
  }

  /** The state while a thread waits for the lock. */
  public static final class Acquiring implements AutoCloseable {
    private final SyncObject object;
    private final long turn;

    private Acquiring(SyncObject object, long turn) {
      this.object = object;
      this.turn = turn;
    }

    /** Says that the thread has given up. */
    public UserSync failed() {
      return new UserSync(object, object.advance(turn, Call.SYNC_ACQUIRE_FAILED));
    }

    /** Says that the thread has the lock. */
    public Held success() {
      return new Held(object, object.advance(turn, Call.SYNC_ACQUIRE_SUCCESS));
    }

    /** Destroys the object. Closing twice does nothing. */
    @Override
    public void close() {
      object.close();
    }
  }

  /** The state while a thread has the lock. */
  public static final class Held implements AutoCloseable {
    private final SyncObject object;
    private final long turn;

    private Held(SyncObject object, long turn) {
      this.object = object;
      this.turn = turn;
    }

    /** Says that the thread is about to give the lock up. */
    public UserSync release() {
      return new UserSync(object, object.advance(turn, Call.SYNC_RELEASING));
    }

    /** Destroys the object. Closing twice does nothing. */
    @Override
    public void close() {
      object.close();
    }
  }
}
