package io.kamaji.model.workload;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.kamaji.model.tenant.Flags;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Mounts an emptyDir wherever a container's flags make it write a file. Kamaji's containers write
 * to their root file system, which in ours is read-only.
 */
final class WrittenFiles {
  private static final Set<String> FILE_FLAGS =
      Set.of("--audit-log-path", "--debug-socket-path", "--log-file");
  private static final Set<String> FOLDER_FLAGS = Set.of("--cert-dir", "--log-dir");

  /** Folders that a volume must not hide, because they hold the program or its trusted CAs. */
  private static final Pattern IMAGE_FOLDERS =
      Pattern.compile("/(etc(/ssl(/certs)?)?|s?bin|lib(64)?|usr(/local(/bin)?)?)?");

  private static final Pattern KERNEL_PATHS = Pattern.compile("/(dev|proc|sys)(/.*)?");
  private static final String FALLBACK_FOLDER = "/tmp";

  /** The argument at {@code index} ends in {@code path}, and {@code folder} is written to. */
  private record Target(int index, String path, String folder, String file) {}

  private WrittenFiles() {}

  /** Changes the container, and gives the volumes that the pod needs for that. */
  static List<Volume> makeRoom(Container container) {
    List<Volume> volumes = new ArrayList<>();
    List<String> args = new ArrayList<>(container.getArgs());
    List<VolumeMount> mounts = new ArrayList<>(container.getVolumeMounts());
    for (Target target : targets(container)) {
      if (mountOver(target, container.getVolumeMounts()).isPresent()) {
        continue;
      }
      boolean moved = IMAGE_FOLDERS.matcher(target.folder()).matches();
      String folder = moved ? FALLBACK_FOLDER : target.folder();
      if (moved) {
        String arg = args.get(target.index());
        args.set(
            target.index(),
            arg.substring(0, arg.length() - target.path().length())
                + FALLBACK_FOLDER
                + target.file());
      }
      if (mounts.stream().noneMatch(mount -> absolute(mount.getMountPath()).equals(folder))) {
        String name = container.getName() + "-files-" + volumes.size();
        volumes.add(new VolumeBuilder().withName(name).withNewEmptyDir().endEmptyDir().build());
        mounts.add(PodVolumes.writable(name, folder));
      }
    }
    container.setArgs(args);
    container.setVolumeMounts(mounts);
    return volumes;
  }

  /** The names of the volumes that its flags have the container write to. */
  static Stream<String> volumesWrittenBy(Container container) {
    return targets(container).stream()
        .flatMap(target -> mountOver(target, container.getVolumeMounts()).stream())
        .map(VolumeMount::getName);
  }

  private static List<Target> targets(Container container) {
    List<String> args = container.getArgs();
    List<Target> targets = new ArrayList<>();
    for (int index = 0; index < args.size(); index++) {
      String flag = Flags.nameOf(args.get(index));
      int at = args.get(index).contains("=") ? index : index + 1;
      if (at == args.size() || !(FILE_FLAGS.contains(flag) || FOLDER_FLAGS.contains(flag))) {
        continue;
      }
      String path = at == index ? args.get(at).substring(flag.length() + 1) : args.get(at);
      String whole = absolute(path);
      if (path.isEmpty() || path.equals("-") || KERNEL_PATHS.matcher(whole).matches()) {
        continue;
      }
      int cut = FILE_FLAGS.contains(flag) ? whole.lastIndexOf('/') : whole.length();
      targets.add(new Target(at, path, absolute(whole.substring(0, cut)), whole.substring(cut)));
    }
    return targets;
  }

  private static Optional<VolumeMount> mountOver(Target target, List<VolumeMount> mounts) {
    String path = target.folder().replaceFirst("/$", "") + target.file() + "/";
    return mounts.stream()
        .filter(mount -> path.startsWith(absolute(mount.getMountPath()) + "/"))
        .max(Comparator.comparingInt(mount -> mount.getMountPath().length()));
  }

  /** Resolves a path against {@code /}, the containers' working directory. */
  private static String absolute(@Nullable String path) {
    Deque<String> names = new ArrayDeque<>();
    for (String name : requireNonNullElse(path, "").split("/", -1)) {
      if (name.equals("..")) {
        names.pollLast();
      } else if (!name.isEmpty() && !name.equals(".")) {
        names.add(name);
      }
    }
    return "/" + String.join("/", names);
  }
}
