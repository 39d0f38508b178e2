package dev.hiptrace.replay.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileSystemCheckTest {
  private final StringWriter out = new StringWriter();
  private final Checklist list = new Checklist(new PrintWriter(out));

  @ParameterizedTest
  @ValueSource(strings = {"nfs", "nfs4", "cifs", "lustre", "fuse.sshfs", "fuse.glusterfs"})
  void aNetworkFileSystemIsAProblem(String type) {
    FileSystemCheck.judge(Path.of("/traces"), type, list);
    assertThat(out.toString())
        .startsWith("problem")
        .contains("/traces is on a network file system (" + type + ")", "out=DIR");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ext4", "xfs", "zfs", "overlay", "fuseblk", "fuse.fuse-overlayfs"})
  void aLocalOneIsNot(String type) {
    FileSystemCheck.judge(Path.of("/traces"), type, list);
    assertThat(out.toString()).isEmpty();
  }

  @Test
  void aFolderThatIsNotThereYetHasTheFileSystemAboveIt() {
    FileSystemCheck.run(Path.of("/dev/shm/not/there/yet"), list);
    assertThat(out.toString()).isEmpty();
  }
}
