package io.kamaji.datastore.etcd;

import io.etcd.jetcd.api.AlarmType;
import io.etcd.jetcd.api.StatusResponse;
import java.util.Optional;

/** A member's status, with the fields that jetcd's message predates and so gives only by number. */
record EtcdStatus(StatusResponse status) {

  private static final int ERRORS_FIELD = 8;
  private static final int SIZE_IN_USE_FIELD = 9;
  private static final int QUOTA_FIELD = 12;

  long sizeInUse() {
    return number(SIZE_IN_USE_FIELD).orElse(status.getDbSize());
  }

  /** Reported since etcd 3.6. It is negative if the quota is turned off. */
  Optional<Long> quota() {
    return number(QUOTA_FIELD);
  }

  boolean isFull() {
    return status.getUnknownFields().getField(ERRORS_FIELD).getLengthDelimitedList().stream()
        .anyMatch(error -> error.toStringUtf8().contains(AlarmType.NOSPACE.name()));
  }

  long memberId() {
    return status.getHeader().getMemberId();
  }

  private Optional<Long> number(int field) {
    return status.getUnknownFields().getField(field).getVarintList().stream().findFirst();
  }
}
