package io.kamaji.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import inet.ipaddr.ipv4.IPv4Address;
import inet.ipaddr.ipv6.IPv6Address;
import io.kamaji.datastore.sql.SqlTls;
import io.kamaji.json.Reflected;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.graalvm.nativeimage.hosted.Feature;
import org.graalvm.nativeimage.hosted.RuntimeReflection;
import org.graalvm.nativeimage.hosted.RuntimeResourceAccess;
import org.mariadb.jdbc.plugin.AuthenticationPluginFactory;
import org.mariadb.jdbc.plugin.authentication.addon.ClearPasswordPluginFactory;
import org.mariadb.jdbc.plugin.authentication.standard.CachingSha2PasswordPluginFactory;
import org.mariadb.jdbc.plugin.authentication.standard.NativePasswordPluginFactory;
import org.mariadb.jdbc.plugin.tls.main.DefaultTlsSocketPlugin;

/** Tells the native-image builder what Jackson and other libraries reach by reflection. */
public final class NativeFeature implements Feature {

  @Override
  public void beforeAnalysis(BeforeAnalysisAccess access) {
    access.getApplicationClassPath().stream()
        .filter(path -> path.toString().endsWith("-runner.jar"))
        .flatMap(jar -> ourClasses(jar).stream())
        .<Class<?>>map(access::findClassByName)
        .filter(Reflected::includes)
        .forEach(NativeFeature::register);
    // The address library makes arrays of these by reflection.
    RuntimeReflection.register(IPv4Address[].class, IPv6Address[].class);
    Stream.of(SqlTls.ForPostgres.class, SqlTls.ForMariaDb.class, DefaultTlsSocketPlugin.class)
        .forEach(NativeFeature::registerConstructors);
    // Quarkus registers these under a name that the driver no longer uses.
    provide(
        AuthenticationPluginFactory.class,
        List.of(
            NativePasswordPluginFactory.class,
            CachingSha2PasswordPluginFactory.class,
            ClearPasswordPluginFactory.class));
  }

  private static void provide(Class<?> service, List<Class<?>> providers) {
    providers.forEach(NativeFeature::registerConstructors);
    RuntimeResourceAccess.addResource(
        service.getModule(),
        "META-INF/services/" + service.getName(),
        providers.stream().map(Class::getName).collect(Collectors.joining("\n")).getBytes(UTF_8));
  }

  private static void registerConstructors(Class<?> type) {
    RuntimeReflection.register(type);
    RuntimeReflection.register(type.getConstructors());
  }

  private static void register(Class<?> type) {
    RuntimeReflection.register(type);
    RuntimeReflection.registerAllDeclaredConstructors(type);
    RuntimeReflection.registerAllDeclaredMethods(type);
    RuntimeReflection.registerAllDeclaredFields(type);
    RuntimeReflection.register(type.getDeclaredConstructors());
    RuntimeReflection.register(type.getDeclaredMethods());
    RuntimeReflection.register(type.getDeclaredFields());
    if (type.isRecord()) {
      RuntimeReflection.registerAllRecordComponents(type);
    }
  }

  private static List<String> ourClasses(Path jar) {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream()
          .map(ZipEntry::getName)
          .filter(name -> name.startsWith("io/kamaji/") && name.endsWith(".class"))
          .map(name -> name.replaceFirst("\\.class$", "").replace('/', '.'))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
