package dev.cudakernel.suite.differential;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Enumerates every tree of up to three operations, and draws some of four and five. A select and
 * its comparison are two operations.
 *
 * <p>Each tree comes with distinct variables as its leaves, and with draws in which variables
 * repeat and constants stand. There are millions of such choices, so smaller trees and selects,
 * whose idioms rest on them, get more draws.
 */
final class ExpressionShapes {
  private static final Pattern OPERAND = Pattern.compile("#!?");
  private static final List<Integer> DRAWS_BY_SIZE = List.of(0, 80, 12, 1);
  private static final int MORE_DRAWS_FOR_A_SELECT = 12;
  private static final int TREES_OF_FOUR_OR_FIVE = 1500;

  /** An operation and its operands. A leaf has neither. */
  private record Tree(String operation, List<Tree> operands, boolean selects) {
    static final Tree LEAF = new Tree("", List.of(), false);

    static Tree of(String operation, Tree... operands) {
      List<Tree> all = List.of(operands);
      return new Tree(operation, all, all.size() == 4 || all.stream().anyMatch(Tree::selects));
    }
  }

  private final Family family;
  private final SplittableRandom random;
  private final List<List<Tree>> treesBySize = new ArrayList<>(List.of(List.of(Tree.LEAF)));
  private final Set<Shape> shapes = new LinkedHashSet<>();

  private ExpressionShapes(Family family, long seed) {
    this.family = family;
    this.random = new SplittableRandom(seed);
  }

  static List<Shape> all(long seed) {
    return Family.ALL.stream()
        .flatMap(family -> new ExpressionShapes(family, seed).enumerate().stream())
        .toList();
  }

  private Set<Shape> enumerate() {
    for (int size = 1; size <= 3; size++) {
      treesBySize.add(treesOf(size));
      for (Tree tree : treesBySize.get(size)) {
        addPlain(tree, size);
        addDraws(tree, size);
      }
    }
    for (int i = 0; i < TREES_OF_FOUR_OR_FIVE; i++) {
      Tree tree = drawTree(4 + i % 2);
      add(tree, drawnLeaves(), pick(family.widths()));
    }
    return shapes;
  }

  private List<Tree> treesOf(int size) {
    List<Tree> trees = new ArrayList<>();
    for (Tree operand : treesBySize.get(size - 1)) {
      family.unary().forEach(operation -> trees.add(Tree.of(operation, operand)));
    }
    for (int onLeft = 0; onLeft < size; onLeft++) {
      List<Tree> lefts = treesBySize.get(onLeft);
      List<Tree> rights = treesBySize.get(size - 1 - onLeft);
      for (int l = 0; l < lefts.size(); l++) {
        for (int r = 0; r < rights.size(); r++) {
          Tree[] operands = {lefts.get(l), rights.get(r)};
          family.others().forEach(operation -> trees.add(Tree.of(operation, operands)));
          // Compilers put the operands of a commutative operation into one order anyway.
          if (lefts == rights ? l >= r : 2 * onLeft >= size) {
            family.commutative().forEach(operation -> trees.add(Tree.of(operation, operands)));
          }
        }
      }
    }
    for (int place = 0; size >= 2 && place < (size == 2 ? 1 : 4); place++) {
      for (Tree operand : treesBySize.get(size - 2)) {
        Tree[] operands = {Tree.LEAF, Tree.LEAF, Tree.LEAF, Tree.LEAF};
        operands[place] = operand;
        family.comparisons().forEach(test -> trees.add(Tree.of(select(test), operands)));
      }
    }
    return trees;
  }

  private static String select(String comparison) {
    return comparison + " ? # : #";
  }

  private Tree drawTree(int size) {
    if (size <= 1) {
      return pick(treesBySize.get(size));
    }
    int form = random.nextInt(4);
    int[] sizes = new int[form == 0 ? 1 : form == 3 ? 4 : 2];
    for (int left = size - (form == 3 ? 2 : 1); left > 0; left--) {
      sizes[random.nextInt(sizes.length)]++;
    }
    String operation =
        switch (form) {
          case 0 -> pick(family.unary());
          case 1 -> pick(family.commutative());
          case 2 -> pick(family.others());
          default -> select(pick(family.comparisons()));
        };
    return Tree.of(operation, Arrays.stream(sizes).mapToObj(this::drawTree).toArray(Tree[]::new));
  }

  /** With distinct variables. A tree of three operations gets one width, and others get each. */
  private void addPlain(Tree tree, int size) {
    for (Kind width : size < 3 ? family.widths() : List.of(pick(family.widths()))) {
      int[] next = {0};
      add(tree, () -> variable(next[0]++), width);
    }
  }

  private void addDraws(Tree tree, int size) {
    int draws = DRAWS_BY_SIZE.get(size) * (tree.selects ? MORE_DRAWS_FOR_A_SELECT : 1);
    for (int i = 0; i < draws; i++) {
      add(tree, drawnLeaves(), pick(family.widths()));
    }
  }

  private Supplier<String> drawnLeaves() {
    int variables = 1 + random.nextInt(3);
    return () ->
        random.nextInt(3) == 0 ? pick(family.constants()) : variable(random.nextInt(variables));
  }

  private String variable(int number) {
    int letter = number % Shape.VARIABLES.length();
    return family.variable().replace("#", Shape.VARIABLES.substring(letter, letter + 1));
  }

  private void add(Tree tree, Supplier<String> leaves, Kind width) {
    String result = pick(family.results()).replace("#", write(tree, leaves));
    shapes.add(new Shape(family.operands(), width, "", result));
  }

  private static String write(Tree tree, Supplier<String> leaves) {
    if (tree.operands.isEmpty()) {
      String leaf = leaves.get();
      return leaf.length() == 1 ? leaf : "(" + leaf + ")";
    }
    Iterator<Tree> operands = tree.operands.iterator();
    String[] last = {""};
    return OPERAND
        .matcher("(" + tree.operation + ")")
        .replaceAll(
            place -> {
              last[0] = place.group().equals("#") ? write(operands.next(), leaves) : last[0];
              return Matcher.quoteReplacement(last[0]);
            });
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
