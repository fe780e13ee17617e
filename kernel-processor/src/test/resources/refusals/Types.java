class Types {
  interface Shape { int area(); }
  record Square(int side) implements Shape { public int area() { return side * side; } }
  record Line(int length) implements Shape { public int area() { return 0; } }
  record Node(int value, Node next) {}
  record Eager(int n) { Eager { twice(); } int twice() { return 2 * n; } } // unsupported: has not yet assigned
  enum Planet { EARTH(6); final int mass; Planet(int mass) { this.mass = mass; } }
  enum Op { ADD { int of() { return 1; } }; int of() { return 0; } } // unsupported: constants have bodies
  static class Base {}
  static class Derived extends Base {}

  static Shape pick(int n) {
    if (n > 0) return new Square(n);
    return new Line(n); // dynamic-type: the result is of type Types.Square in one place and Types.Line in another
  }

  static <T> T same(T value) { return value; }

  @CudaKernel
  static void run(int n, int[] out) {
    Shape shape = new Square(n);
    shape = new Line(n); // dynamic-type: 'shape'
    IntUnaryOperator op = n > 0 ? x -> x : x -> -x; // dynamic-type: this choice
    out[0] = pick(n).area();
    out[1] = ((Line) (Shape) new Square(1)).length(); // dynamic-type: Types.Line in one place
    if (new Square(1) == new Square(n)) {} // reference-comparison: ==
    Node list = null; // object: Node, which contains itself
    out[2] = new Eager(n).n();
    out[3] = Planet.EARTH.mass; // unsupported: field 'mass' of an enum
    out[4] = Op.ADD.of();
    out[5] = new Square(n).hashCode(); // unsupported: Types.Square.hashCode
    Object derived = new Derived(); // object: which has a superclass
    Shape anonymous = new Shape() { public int area() { return 1; } }; // object: an anonymous class
    Function<Integer, Integer> boxed = x -> x; // boxing: Integer
    same(n); // boxing: this int
    if (shape instanceof Square) {} // unsupported: instanceof
    out[6] = java.util.List.of().size(); // jdk-method: List.of
  }
}
