package io.kamaji.webhook;

import io.kamaji.api.Labels;
import io.kamaji.api.backup.FileTransfer;
import io.kamaji.backup.ArchiveTransferEndpoint;
import io.kamaji.config.Settings;
import io.kamaji.controller.shared.keys.WebhookAuthority;
import io.kamaji.json.Json;
import io.kamaji.kube.VertxSupport;
import io.kamaji.kube.cache.Caches;
import io.kamaji.metrics.WebhookMetrics;
import io.kamaji.model.guest.QuotaLimits;
import io.kamaji.model.guest.WriteLimits;
import io.kamaji.runtime.PeriodicTask;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jboss.logging.Logger;

/**
 * Serves the admission routes over HTTPS on every replica, and reloads the certificate when it
 * changes.
 */
@Singleton
public final class WebhookServer {
  public static final String SECRET_COMPONENT = ServingCertificate.COMPONENT;

  private static final Logger LOG = Logger.getLogger(WebhookServer.class);

  private static final String FROZEN =
      "the current Control Plane is in freezing mode due to a maintenance mode, all the changes are"
          + " blocked: removing the webhook may lead to an inconsistent state upon its completion";

  private final Vertx vertx;
  private final TenantAdmission admission;
  private final ClassAdmission classes;
  private final ServingCertificate certificate;
  private final CaBundleInjector caBundles;
  private final WebhookAuthority authority;
  private final ArchiveTransferEndpoint archives;
  private final Caches caches;
  private final WebhookMetrics metrics;
  private final Settings settings;
  private final ReviewBodies bodies = new ReviewBodies();
  private final ReloadingKeyManager keyManager = new ReloadingKeyManager();
  private volatile boolean serving;

  WebhookServer(
      Vertx vertx,
      TenantAdmission admission,
      ClassAdmission classes,
      ServingCertificate certificate,
      CaBundleInjector caBundles,
      WebhookAuthority authority,
      ArchiveTransferEndpoint archives,
      Caches caches,
      WebhookMetrics metrics,
      Settings settings) {
    this.archives = archives;
    this.vertx = vertx;
    this.admission = admission;
    this.classes = classes;
    this.certificate = certificate;
    this.caBundles = caBundles;
    this.authority = authority;
    this.caches = caches;
    this.metrics = metrics;
    this.settings = settings;
  }

  /** Throws if the port cannot be opened or the certificate cannot be had. */
  public void start() {
    ServingCertificate.Served first = certificate.current();
    keyManager.use(first);
    authority.set(first.authority());
    HttpServerOptions tls =
        new HttpServerOptions().setSsl(true).setKeyCertOptions(KeyCertOptions.wrap(keyManager));
    VertxSupport.listen(
        vertx.createHttpServer(tls).requestHandler(routes()), settings.webhook().address());
    AtomicBoolean watching = new AtomicBoolean();
    PeriodicTask refresh =
        new PeriodicTask(
            "webhook certificate",
            Duration.ofSeconds(10),
            () -> {
              boolean knowsConfigurations = watching.get();
              ServingCertificate.Served current = certificate.current();
              if (keyManager.use(current)) {
                LOG.info("the webhook serves a new certificate");
              }
              authority.set(current.authority());
              caBundles.publish(current);
              serving = knowsConfigurations;
            });
    caches.secrets.onChange(
        change -> {
          if (ServingCertificate.COMPONENT.equals(
              change.object().getMetadata().getLabels().get(Labels.COMPONENT))) {
            refresh.nudge();
          }
        });
    caBundles.watch(refresh::nudge);
    watching.set(true);
    refresh.nudge();
  }

  /** True once the port is open and the API server has been told to trust it. */
  public boolean isServing() {
    return serving;
  }

  private Router routes() {
    Router router = Router.router(vertx);
    router.route(FileTransfer.PATH + ":uid").handler(archives::serve);
    Function<String, Route> post = path -> router.post(path).handler(metrics.measure(path));
    denials().forEach((path, message) -> post.apply(path).handler(new FixedDenial(message)));
    rules().forEach((path, rule) -> post.apply(path).handler(context -> receive(context, rule)));
    return router;
  }

  /** The paths that deny every request, each with its message. */
  private static Map<String, String> denials() {
    Map<String, String> denials = new HashMap<>(BackupDenials.BY_PATH);
    denials.put(WriteLimits.PATH, WriteLimits.DENIAL);
    denials.put(QuotaLimits.PATH, QuotaLimits.DENIAL);
    // A tenant that Kamaji froze for a migration still calls this.
    denials.put("/migrate", FROZEN);
    return denials;
  }

  /** The paths whose answer depends on the request, each with its rule. */
  private Map<String, Review.Rule> rules() {
    Map<String, Review.Rule> rules = new HashMap<>(RightsAdmission.rules());
    rules.put(ControlPlaneAdmission.PATH, ControlPlaneAdmission::validate);
    rules.put("/mutate-kamaji-clastix-io-v1alpha1-tenantcontrolplane", admission::mutate);
    rules.put("/validate-kamaji-clastix-io-v1alpha1-tenantcontrolplane", admission::validate);
    rules.put(ClassAdmission.PATH, classes::validate);
    rules.put("/replace", TenantAdmission::completeReplacement);
    // Kamaji's webhook configurations still call this; nothing is sent anywhere.
    rules.put("/telemetry", request -> request.allow(List.of()));
    return rules;
  }

  private void receive(RoutingContext context, Review.Rule rule) {
    bodies.receive(
        context,
        body ->
            parse(body)
                .ifPresentOrElse(
                    request -> judge(request, rule).send(context),
                    () -> Review.refuseMalformed(context)));
  }

  private static Review.Response judge(Review.Request request, Review.Rule rule) {
    try {
      return rule.judge(request);
    } catch (RuntimeException e) {
      LOG.errorf(
          e,
          "cannot judge %s %s/%s",
          request.object().path("kind").asText(),
          request.object().at("/metadata/namespace").asText(),
          request.object().at("/metadata/name").asText());
      return request.deny("the operator could not judge this request; its log has the details");
    }
  }

  private static Optional<Review.Request> parse(String body) {
    try {
      return Optional.of(Json.parse(body).path("request"))
          .filter(request -> request.has("uid") && request.has("object"))
          .map(request -> Json.read(request, Review.Request.class));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }
}
