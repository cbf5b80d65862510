package io.kamaji.e2e.etcd;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The short form of {@link MembersIT}, on the release that the other classes share. */
class LostVolumeIT {

  @Test
  void aMemberThatLosesItsVolumeComesBackUnderANewId() {
    List<JsonNode> before = OwnRelease.members();

    OwnRelease.loseVolume(2);

    OwnRelease.awaitHealthy(3);
    assertThat(OwnRelease.members()).filteredOn(before::contains).hasSize(2);
  }
}
