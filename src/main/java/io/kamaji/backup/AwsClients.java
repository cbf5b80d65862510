package io.kamaji.backup;

import io.kamaji.api.backup.LocationSpec;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoreTls;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.profiles.ProfileFileSystemSetting;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.retries.DefaultRetryStrategy;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3Configuration;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleWithWebIdentityCredentialsProvider;
import software.amazon.awssdk.services.sts.model.AssumeRoleWithWebIdentityRequest;
import software.amazon.awssdk.utils.ThreadFactoryBuilder;

/**
 * Sets up the AWS SDK. Whatever it is not told, it looks up in profile files or at the cloud's
 * metadata address, so it is told everything. The clients hold nothing that must be closed.
 *
 * @param deadline of a request with a small body, its retries included
 */
record AwsClients(LocationSpec.S3 spec, SdkHttpClient http, Duration deadline) {
  private static final String NO_FILE = "/dev/null";

  static AwsClients of(LocationSpec.S3 spec, Duration deadline) {
    String trusted = spec.certificateAuthority();
    SSLSocketFactory tls =
        new AbortableTls(
            trusted == null || trusted.isBlank()
                ? HttpsURLConnection.getDefaultSSLSocketFactory()
                : StoreTls.context(new StoreAccess.Tls(trusted, Optional.empty(), Optional.empty()))
                    .getSocketFactory());
    return new AwsClients(
        spec, UrlConnectionHttpClient.create(uri -> connection(uri, tls, deadline)), deadline);
  }

  S3Client s3(S3Login login) {
    // The builder parses the default profile files even when it is given another.
    System.setProperty(ProfileFileSystemSetting.AWS_CONFIG_FILE.property(), NO_FILE);
    System.setProperty(ProfileFileSystemSetting.AWS_SHARED_CREDENTIALS_FILE.property(), NO_FILE);
    return configure(S3Client.builder(), spec.endpoint())
        .httpClient(http)
        .credentialsProvider(credentials(login))
        .disableS3ExpressSessionAuth(true)
        // Many servers refuse the SDK's trailing checksums; uploads carry Content-MD5 instead.
        .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
        .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
        .serviceConfiguration(
            S3Configuration.builder()
                .profileFile(noProfiles())
                .pathStyleAccessEnabled(!spec.virtualHost())
                .chunkedEncodingEnabled(false)
                // HttpURLConnection drops the error's code when a server refuses to continue.
                .expectContinueEnabled(false)
                .build())
        .build();
  }

  private AwsCredentialsProvider credentials(S3Login login) {
    if (login instanceof S3Login.Keys keys) {
      return StaticCredentialsProvider.create(
          keys.sessionToken().isPresent()
              ? AwsSessionCredentials.create(keys.id(), keys.secret(), keys.sessionToken().get())
              : AwsBasicCredentials.create(keys.id(), keys.secret()));
    }
    S3Login.Role role = (S3Login.Role) login;
    String endpoint = role.identity().endpoint();
    AwsCredentialsProvider sessions =
        StsAssumeRoleWithWebIdentityCredentialsProvider.builder()
            .stsClient(
                configure(StsClient.builder(), endpoint)
                    .httpClient(http)
                    .credentialsProvider(AnonymousCredentialsProvider.create())
                    .build())
            .refreshRequest(() -> request(role))
            .build();
    return () ->
        BucketException.translating(endpoint, "grant the role", sessions::resolveCredentials);
  }

  private static AssumeRoleWithWebIdentityRequest request(S3Login.Role role) {
    try {
      return AssumeRoleWithWebIdentityRequest.builder()
          .roleArn(role.identity().roleARN())
          .roleSessionName("kamaji")
          .webIdentityToken(Files.readString(role.tokenFile()).strip())
          .build();
    } catch (IOException e) {
      throw new BucketException("the operator cannot read its token " + role.tokenFile());
    }
  }

  private <B extends AwsClientBuilder<B, ?>> B configure(B builder, String endpoint) {
    ScheduledThreadPoolExecutor timers =
        new ScheduledThreadPoolExecutor(
            2, new ThreadFactoryBuilder().threadNamePrefix("s3-deadline").build());
    timers.setRemoveOnCancelPolicy(true);
    timers.setKeepAliveTime(1, TimeUnit.MINUTES);
    timers.allowCoreThreadTimeOut(true);
    return builder
        .endpointOverride(URI.create(endpoint.replaceFirst("/$", "")))
        .region(Region.of(spec.region()))
        .defaultsMode(DefaultsMode.STANDARD)
        .dualstackEnabled(false)
        .fipsEnabled(false)
        .overrideConfiguration(
            settings ->
                settings
                    .defaultProfileFile(noProfiles())
                    // AwsRetryStrategy's ready-made ones read the profile file.
                    .retryStrategy(
                        DefaultRetryStrategy.standardStrategyBuilder().maxAttempts(3).build())
                    .scheduledExecutorService(timers)
                    .apiCallTimeout(deadline));
  }

  private static ProfileFile noProfiles() {
    return ProfileFile.aggregator().build();
  }

  private static HttpURLConnection connection(URI uri, SSLSocketFactory tls, Duration deadline) {
    try {
      HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
      connection.setConnectTimeout((int) deadline.dividedBy(2).toMillis());
      // The only limit on a download, which is read after its request has returned.
      connection.setReadTimeout((int) deadline.multipliedBy(3).toMillis());
      connection.setInstanceFollowRedirects(false);
      if (connection instanceof HttpsURLConnection secure) {
        secure.setSSLSocketFactory(tls);
      }
      return connection;
    } catch (IOException e) {
      throw new BucketException(uri.getHost() + " is no host of a URL");
    }
  }
}
