package dev.cudakernel.internal;

import dev.cudakernel.Reduce;
import dev.cudakernel.internal.KernelDescriptor.Build;
import dev.cudakernel.internal.KernelDescriptor.Entry;
import dev.cudakernel.internal.KernelDescriptor.Guarantee;
import dev.cudakernel.internal.KernelDescriptor.Parameter;
import dev.cudakernel.internal.KernelDescriptor.Reduction;
import dev.cudakernel.internal.KernelDescriptor.Static;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A descriptor as text. docs/formats.md defines it. */
public final class DescriptorFormat {
  private DescriptorFormat() {}

  public static String write(KernelDescriptor kernel) {
    Lines out = new Lines();
    out.add("format", KernelDescriptor.FORMAT);
    out.add("kernel", kernel.name());
    out.add("indices", kernel.indices());
    out.add("block", kernel.blockDim().toArray());
    out.add("shared", kernel.sharedBytes());
    out.add("traits", kernel.traits().stream().sorted().toArray());
    for (Parameter p : kernel.parameters()) {
      String use = (p.read() ? "r" : "-") + (p.written() ? "w" : "-") + (p.covered() ? "c" : "-");
      out.add("parameter", p.name(), p.type(), use + (p.mapped() ? "m" : ""));
    }
    for (Static field : kernel.statics()) {
      out.add("static", field.owner(), field.name(), field.type());
    }
    if (kernel.reduction() != null) {
      out.add("reduce", kernel.reduction().operator(), kernel.reduction().total());
    }
    for (Entry entry : kernel.entries()) {
      out.add(
          "entry",
          Stream.concat(Stream.of(entry.symbol()), entry.requires().stream().sorted()).toArray());
      if (entry.lanes() > 1) {
        out.add("lanes", entry.lanes());
      }
      if (entry.coarse() != null) {
        out.add("coarse", entry.coarse().axis(), entry.coarse().factor());
      }
      writeSteps(entry.precondition(), out);
      if (entry.faultless()) {
        out.add("faultless");
      }
    }
    for (List<FaultTable.Site> sites : kernel.faults().methods()) {
      StackTraceElement method = sites.get(0).frame();
      out.add("method", method.getClassName(), method.getMethodName(), method.getFileName());
      sites.forEach(site -> writeSite(site, out));
    }
    out.add("assertions", kernel.assertions().toArray());
    kernel.inputs().forEach(input -> input.writeTo(out));
    out.add("options", kernel.build().options().toArray());
    if (!kernel.build().needs().equals(Architecture.ANY)) {
      out.add("needs", kernel.build().needs());
    }
    if (kernel.build().newerPtx() == 0) {
      out.add("ptx", kernel.build().ptx());
    } else {
      out.add("ptx", kernel.build().ptx(), kernel.build().newerPtx());
    }
    out.add("cubins", kernel.build().cubins().toArray());
    out.add("end");
    return out.toString();
  }

  private static void writeSteps(Precondition precondition, Lines out) {
    for (int i = 0; i < precondition.steps().size(); i++) {
      Precondition.Step step = precondition.steps().get(i);
      String reason = precondition.reasons().get(i);
      if (reason == null) {
        out.add("step", step.op(), step.first(), step.second());
      } else {
        out.add("step", step.op(), step.first(), step.second(), reason);
      }
    }
  }

  private static void writeSite(FaultTable.Site site, Lines out) {
    int line = site.frame().getLineNumber();
    if (site instanceof FaultTable.Call call) {
      out.add("call", site.offset(), line, call.callee());
    } else if (site instanceof FaultTable.Throw thrown) {
      String keyword = thrown.formatted() ? "check" : "throw";
      if (thrown.message() == null) {
        out.add(keyword, site.offset(), line, thrown.exception());
      } else {
        out.add(keyword, site.offset(), line, thrown.exception(), thrown.message());
      }
    }
  }

  /**
   * Reads a descriptor of this or any earlier format.
   *
   * @throws IllegalArgumentException if it is damaged, or of a later format
   */
  public static KernelDescriptor read(String text) {
    Lines in = Lines.parse(text);
    try {
      requireKnownFormat(in.number("format"));
      in.only("end");
      return new KernelDescriptor(
          in.only("kernel").get(0),
          in.number("indices"),
          in.numbers("block"),
          in.number("shared"),
          in.only("traits").stream()
              .map(KernelDescriptor.Trait::valueOf)
              .collect(Collectors.toSet()),
          in.all("parameter").stream().map(DescriptorFormat::parameter).toList(),
          statics(in),
          entries(in),
          faults(in),
          in.only("assertions"),
          Input.readFrom(in),
          new Build(
              in.only("options"),
              in.number("ptx"),
              in.numbers("ptx").size() > 1 ? in.numbers("ptx").get(1) : 0,
              in.numbers("cubins"),
              in.all("needs").stream()
                  .map(words -> Architecture.parse(words.get(0)).orElseThrow())
                  .findAny()
                  .orElse(Architecture.ANY)),
          reduction(in));
    } catch (IndexOutOfBoundsException | NumberFormatException e) {
      throw new IllegalArgumentException("it is damaged. Rebuild the kernel's class", e);
    }
  }

  public static void requireKnownFormat(int format) {
    if (format > KernelDescriptor.FORMAT) {
      throw new IllegalArgumentException(
          "it has format "
              + format
              + ", and this runtime reads formats up to "
              + KernelDescriptor.FORMAT
              + ". Upgrade kernel-runtime to the version of the kernel-processor that built it");
    }
  }

  private static Parameter parameter(List<String> words) {
    String use = words.get(2);
    return new Parameter(
        words.get(0),
        words.get(1),
        use.contains("r"),
        use.contains("w"),
        use.contains("c"),
        use.contains("m"));
  }

  private static List<Static> statics(Lines in) {
    List<Static> statics = new ArrayList<>();
    for (List<String> words : in.all("static")) {
      statics.add(new Static(words.get(0), words.get(1), words.get(2)));
    }
    return List.copyOf(statics);
  }

  private static @Nullable Reduction reduction(Lines in) {
    if (in.all("reduce").isEmpty()) {
      return null;
    }
    List<String> words = in.only("reduce");
    return new Reduction(Reduce.valueOf(words.get(0)), words.get(1));
  }

  /** An entry's own lines follow it. */
  private static List<Entry> entries(Lines in) {
    List<Entry> entries = new ArrayList<>();
    List<Lines.Line> lines = in.all();
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).keyword().equals("entry")) {
        entries.add(entry(lines.get(i).words(), lines.subList(i + 1, lines.size())));
      }
    }
    return entries;
  }

  private static Entry entry(List<String> words, List<Lines.Line> following) {
    int lanes = 1;
    boolean faultless = false;
    KernelDescriptor.Coarse coarse = null;
    List<Precondition.Step> steps = new ArrayList<>();
    Map<Integer, String> reasons = new HashMap<>();
    for (Lines.Line line : following) {
      List<String> own = line.words();
      if (line.keyword().equals("lanes")) {
        lanes = Integer.parseInt(own.get(0));
      } else if (line.keyword().equals("coarse")) {
        coarse =
            new KernelDescriptor.Coarse(Integer.parseInt(own.get(0)), Integer.parseInt(own.get(1)));
      } else if (line.keyword().equals("faultless")) {
        faultless = true;
      } else if (line.keyword().equals("step")) {
        if (own.size() > 3) {
          reasons.put(steps.size(), own.get(3));
        }
        steps.add(
            new Precondition.Step(
                Precondition.Op.valueOf(own.get(0)),
                Long.parseLong(own.get(1)),
                Long.parseLong(own.get(2))));
      } else {
        break;
      }
    }
    Set<Guarantee> requires =
        words.stream().skip(1).map(Guarantee::valueOf).collect(Collectors.toSet());
    return new Entry(
        words.get(0), requires, new Precondition(steps, reasons), lanes, coarse, faultless);
  }

  private static FaultTable faults(Lines in) {
    List<List<FaultTable.Site>> methods = new ArrayList<>();
    List<String> method = List.of();
    for (Lines.Line line : in.all()) {
      switch (line.keyword()) {
        case "method" -> {
          method = line.words();
          methods.add(new ArrayList<>());
        }
        case "call", "check", "throw" -> methods.get(methods.size() - 1).add(site(method, line));
        default -> {}
      }
    }
    return new FaultTable(methods);
  }

  private static FaultTable.Site site(List<String> method, Lines.Line line) {
    List<String> words = line.words();
    int offset = Integer.parseInt(words.get(0));
    StackTraceElement frame =
        new StackTraceElement(
            method.get(0), method.get(1), method.get(2), Integer.parseInt(words.get(1)));
    if (line.keyword().equals("call")) {
      return new FaultTable.Call(offset, frame, Integer.parseInt(words.get(2)));
    }
    String message = words.size() > 3 ? words.get(3) : null;
    return new FaultTable.Throw(
        offset, frame, words.get(2), message, line.keyword().equals("check"));
  }
}
