package io.kamaji.cli;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.checksums.SdkChecksum;
import software.amazon.awssdk.checksums.internal.ChecksumProvider;
import software.amazon.awssdk.checksums.spi.ChecksumAlgorithm;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4aHttpSigner;

/**
 * Replaces the AWS SDK's calls to its optional C runtime with what they do when it is absent.
 * Quarkus links every reachable class at build time, and would fail on the missing ones.
 */
@SuppressWarnings("DoNotCallSuggester") // The callers are the SDK's.
final class AwsSubstitutions {
  private static final String ABSENT = "the AWS Common Runtime is not part of this executable";

  private AwsSubstitutions() {}

  @TargetClass(ChecksumProvider.class)
  static final class Checksums {
    @Substitute
    static @Nullable SdkChecksum createCrtCrc32C() {
      return null;
    }

    @Substitute
    static SdkChecksum crc64NvmeCrtImplementation() {
      throw new UnsupportedOperationException(ABSENT);
    }

    @Substitute
    static SdkChecksum crtXxHash(ChecksumAlgorithm algorithm) {
      throw new UnsupportedOperationException(ABSENT);
    }
  }

  @TargetClass(AwsV4aHttpSigner.class)
  interface MultiRegionSigner {
    @Substitute
    static AwsV4aHttpSigner create() {
      throw new UnsupportedOperationException(ABSENT);
    }
  }
}
