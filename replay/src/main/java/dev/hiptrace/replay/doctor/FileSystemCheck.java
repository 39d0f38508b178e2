package dev.hiptrace.replay.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Whether a folder for traces is on a network file system, which mapped files do not suit. */
final class FileSystemCheck {
  /** Types as {@code /proc/mounts} gives them. */
  private static final Pattern NETWORK =
      Pattern.compile(
          "(fuse\\.)?(nfs4?|cifs|smb3|smbfs|9p|afs|ceph(-fuse)?|glusterfs|lustre|gpfs|beegfs|wekafs|panfs"
              + "|sshfs|s3fs|gcsfuse|blobfuse2?|juicefs|rclone)");

  private FileSystemCheck() {}

  /** The folder need not exist yet. */
  static void run(Path folder, Checklist list) {
    Path existing = folder.toAbsolutePath();
    while (!Files.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    try {
      judge(folder.toAbsolutePath(), Files.getFileStore(existing).type(), list);
    } catch (IOException unknown) {
      list.note("cannot tell whether " + folder + " is on a network file system");
    }
  }

  static void judge(Path folder, String type, Checklist list) {
    if (NETWORK.matcher(type).matches()) {
      list.problem(
          folder + " is on a network file system (" + type + ")",
          "The agent writes through mapped files, so a slow server would hold up the application. Set"
              + " out=DIR to a local disk, and copy the trace here afterwards; reading it here is fine.");
    }
  }
}
