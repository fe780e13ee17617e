/**
 * Keeps conflicting uses of memory in the order of their calls, on any back end.
 *
 * <p>An operation stamps the bytes that it uses with its queue and its number there. A later one on
 * another queue that finds a conflicting stamp waits for a marker in the first queue. Once an
 * operation is seen to be done it is retired: its fault is collected, spoils are passed from what
 * it read to what it wrote, and closed allocations are freed.
 *
 * <p>That is too late for a kernel that was enqueued behind the fault. So each operation is also
 * told which unfinished ones its input comes from, and the device does not run it if one of those
 * has faulted.
 */
@NullMarked
package dev.cudakernel.runtime.internal.order;

import org.jspecify.annotations.NullMarked;
