package programs;

import curves.Curves;
import curves.Curves.Point;
import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Range;
import java.util.Arrays;
import java.util.List;

public class UsesCurves {
  @CudaKernel
  static void evaluate(@Index int i, int factor, int[] cubic, int[] twice, Point[] points) {
    cubic[i] = Curves.cubic(i);
    twice[i] = Curves.twice(i, x -> x * factor);
    points[i] = new Point(i, i + 1).turned();
  }

  public static void main(String[] args) {
    int[] cubic = new int[4];
    int[] twice = new int[4];
    Point[] points = new Point[4];
    Arrays.fill(points, new Point(0, 0));
    UsesCurvesLauncher.evaluate(Range.of(4), 3, cubic, twice, points);
    System.out.println("cubic " + Arrays.toString(cubic));
    System.out.println("twice " + Arrays.toString(twice));
    System.out.println("turned " + List.of(points[3].x(), points[3].y()));
  }
}
