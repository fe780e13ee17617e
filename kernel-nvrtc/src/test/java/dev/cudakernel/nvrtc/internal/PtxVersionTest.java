package dev.cudakernel.nvrtc.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PtxVersionTest {
  private static String ptx(String version) {
    return "// It was .version 9.9 once.\n\n.version " + version + "\n.target sm_75\n";
  }

  @ParameterizedTest
  @CsvSource({
    "8.8, 12000, 8.0",
    "8.8, 12020, 8.2",
    "8.8, 12050, 8.5",
    "8.8, 12060, 8.5",
    "8.8, 12070, 8.6",
    "8.8, 12080, 8.7",
    "9.0, 12090, 8.8",
    "9.4, 13000, 9.0",
    "10.0, 13040, 9.4"
  })
  void newerPtxGetsTheDriversVersion(String stated, int driver, String expected) {
    assertThat(PtxVersion.lowered(ptx(stated), driver)).isEqualTo(ptx(expected));
  }

  @ParameterizedTest
  @CsvSource({"6.0, 12000", "8.8, 12090", "8.8, 13000", "9.9, 13050", "10.1, 14000", "8.8, 0"})
  void ptxIsKeptForADriverThatReadsItOrIsUnknown(String stated, int driver) {
    String ptx = ptx(stated);
    assertThat(PtxVersion.lowered(ptx, driver)).isSameAs(ptx);
  }

  @ParameterizedTest
  @CsvSource({"12000, 2, cluster", "12070, 4, cluster", "12080, 3, cta", "13000, 2, cta"})
  void aBulkCopyNamesTheMemoryThatTheDriverKnows(int driver, int rank, String memory) {
    String store = "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%rd1, {0, 0}], [%r1];";
    String load = "cp.async.bulk.tensor.%dd.shared::%s.global.mbarrier::complete_tx::bytes";

    assertThat(PtxVersion.lowered(ptx("8.8") + load.formatted(rank, "cta") + store, driver))
        .endsWith(load.formatted(rank, memory) + store);
  }

  @Test
  void theDriversThatCrashOnInlinedCallsGetOnlyPlainLines() {
    String inlined = "\t.loc\t1 5 3, function_name $L__info_string0, inlined_at 1 4 3\n";

    assertThat(PtxVersion.lowered(ptx("8.0") + inlined, 12000)).endsWith("\t.loc\t1 5 3\n");
    assertThat(PtxVersion.lowered(ptx("8.8") + inlined, 12010)).endsWith("\t.loc\t1 5 3\n");
    assertThat(PtxVersion.lowered(ptx("8.8") + inlined, 12020)).endsWith(inlined);
  }

  @Test
  void textWithoutAVersionIsLeftForTheDriverToRefuse() {
    assertThat(PtxVersion.lowered("no PTX", 12000)).isEqualTo("no PTX");
  }
}
