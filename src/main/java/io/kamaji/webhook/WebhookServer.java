package io.kamaji.webhook;

import io.kamaji.api.Labels;
import io.kamaji.api.backup.FileTransfer;
import io.kamaji.backup.ArchiveTransferEndpoint;
import io.kamaji.config.Settings;
import io.kamaji.controller.shared.keys.WebhookAuthority;
import io.kamaji.json.Json;
import io.kamaji.kube.cache.Caches;
import io.kamaji.metrics.ControllerMetrics;
import io.kamaji.model.guest.QuotaLimits;
import io.kamaji.model.guest.WriteLimits;
import io.kamaji.runtime.PeriodicTask;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** Serves the admission routes over HTTPS on every replica, and follows its certificate. */
@Singleton
public final class WebhookServer {
  public static final String SECRET_COMPONENT = ServingCertificate.COMPONENT;

  private static final Logger LOG = Logger.getLogger(WebhookServer.class);

  private static final String FROZEN =
      "the current Control Plane is in freezing mode due to a maintenance mode, all the changes are"
          + " blocked: removing the webhook may lead to an inconsistent state upon its completion";

  private final Vertx vertx;
  private final TenantAdmission admission;
  private final ServingCertificate certificate;
  private final WebhookTrust trust;
  private final WebhookAuthority authority;
  private final ArchiveTransferEndpoint files;
  private final Caches caches;
  private final ControllerMetrics metrics;
  private final Settings settings;
  private final ReviewBodies bodies;
  private final CurrentKey key = new CurrentKey();
  private volatile boolean serving;

  WebhookServer(
      Vertx vertx,
      TenantAdmission admission,
      ServingCertificate certificate,
      WebhookTrust trust,
      WebhookAuthority authority,
      ArchiveTransferEndpoint files,
      Caches caches,
      ControllerMetrics metrics,
      Settings settings) {
    this.files = files;
    this.vertx = vertx;
    this.admission = admission;
    this.certificate = certificate;
    this.trust = trust;
    this.authority = authority;
    this.caches = caches;
    this.metrics = metrics;
    this.settings = settings;
    this.bodies = new ReviewBodies(metrics);
  }

  /** Throws if the port cannot be opened or the certificate cannot be had. */
  public void start() {
    ServingCertificate.Served first = certificate.current();
    key.use(first);
    authority.set(first.authority());
    Listeners.open(
        vertx
            .createHttpServer(
                new HttpServerOptions().setSsl(true).setKeyCertOptions(KeyCertOptions.wrap(key)))
            .requestHandler(routes()),
        settings.webhook().address());
    AtomicBoolean watching = new AtomicBoolean();
    PeriodicTask chore =
        new PeriodicTask(
            "webhook certificate",
            Duration.ofSeconds(10),
            () -> {
              boolean knowsConfigurations = watching.get();
              ServingCertificate.Served current = certificate.current();
              if (key.use(current)) {
                LOG.info("the webhook serves a new certificate");
              }
              authority.set(current.authority());
              trust.publish(current);
              serving = knowsConfigurations;
            });
    caches.secrets.onChange(
        change -> {
          if (ServingCertificate.COMPONENT.equals(
              change.object().getMetadata().getLabels().get(Labels.COMPONENT))) {
            chore.nudge();
          }
        });
    trust.watch(chore::nudge);
    watching.set(true);
    chore.nudge();
  }

  /** True once the port is open and the API server has been told to trust it. */
  public boolean isServing() {
    return serving;
  }

  private Router routes() {
    Router router = Router.router(vertx);
    router
        .post(WriteLimits.PATH)
        .handler(new Denial(WriteLimits.PATH, WriteLimits.DENIAL, metrics));
    router
        .post(QuotaLimits.PATH)
        .handler(new Denial(QuotaLimits.PATH, QuotaLimits.DENIAL, metrics));
    BackupDenials.BY_PATH.forEach(
        (path, message) -> router.post(path).handler(new Denial(path, message, metrics)));
    // A tenant that Kamaji froze for a migration still calls this.
    router.post("/migrate").handler(new Denial("/migrate", FROZEN, metrics));
    router.route(FileTransfer.PATH + ":uid").handler(files::serve);
    route(router, ControlPlaneAdmission.PATH, ControlPlaneAdmission::validate);
    route(router, "/mutate-kamaji-clastix-io-v1alpha1-tenantcontrolplane", admission::mutate);
    route(router, "/validate-kamaji-clastix-io-v1alpha1-tenantcontrolplane", admission::validate);
    route(router, "/replace", TenantAdmission::completeReplacement);
    RightsAdmission.routes().forEach((path, rule) -> route(router, path, rule));
    // Kamaji's configurations still call this; nothing is sent anywhere.
    route(router, "/telemetry", request -> request.allow(List.of()));

    return router;
  }

  private void route(Router router, String path, Function<Review.Request, Review.Response> rule) {
    router
        .post(path)
        .handler(
            context ->
                bodies.receive(
                    context,
                    path,
                    body -> {
                      long start = System.nanoTime();
                      int code = answer(context, body, rule);
                      metrics.admission(path, code, Duration.ofNanos(System.nanoTime() - start));
                    }));
  }

  private static int answer(
      RoutingContext context, String body, Function<Review.Request, Review.Response> rule) {
    Optional<Review.Request> request = parse(body);
    if (request.isEmpty()) {
      context.response().setStatusCode(400).end("expected an AdmissionReview with a request\n");
      return 400;
    }
    Review.Response response;
    try {
      response = rule.apply(request.get());
    } catch (RuntimeException e) {
      LOG.errorf(
          e,
          "cannot judge %s %s/%s",
          request.get().object().path("kind").asText(),
          request.get().object().at("/metadata/namespace").asText(),
          request.get().object().at("/metadata/name").asText());
      response =
          request.get().deny("the operator could not judge this request; its log has the details");
    }
    context
        .response()
        .putHeader("Content-Type", "application/json")
        .end(Json.write(Review.of(response)));
    return 200;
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
