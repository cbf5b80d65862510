package io.kamaji.datastore.nats;

import io.kamaji.datastore.Claim;
import io.kamaji.datastore.ClusterId;
import io.kamaji.datastore.Driver;
import io.kamaji.datastore.NameRefusedException;
import io.kamaji.datastore.Provision;
import io.kamaji.datastore.SchemaState;
import io.kamaji.datastore.StoreAccess;
import io.kamaji.datastore.StoredClaim;
import io.kamaji.datastore.StoredKey;
import io.kamaji.value.Login;
import io.kamaji.value.StoreHealth;
import io.kamaji.value.StoreNames;
import io.nats.client.api.AccountStatistics;
import io.nats.client.api.StreamInfo;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Gives one tenant a bucket. NATS has no users to create, so it gets the store's own login. */
public final class NatsDriver implements Driver {
  /** A stream's name has at most 255 characters, and is the bucket's with the prefix KV_. */
  private static final Pattern BUCKET_NAME = Pattern.compile("[A-Za-z0-9_-]{1,250}");

  private final NatsClient nats;
  private final NatsClaims claims;
  private final Login login;

  public NatsDriver(StoreAccess access) {
    nats = new NatsClient(access);
    claims = new NatsClaims(nats);
    login = access.login().orElse(Login.NONE);
  }

  @Override
  public StoreHealth probe() {
    AccountStatistics account = nats.account();
    // With one tenant there is nobody for authentication to keep apart.
    return new StoreHealth(
        nats.faults(),
        true,
        List.of(),
        List.of(),
        true,
        NatsCapacity.lackOfRoomIn(account),
        Optional.empty());
  }

  @Override
  public boolean knows(StoreNames names) {
    return isBucketName(names.schema())
        && (claims.read().on(names.schema()).isPresent() || data(names).holdsData());
  }

  @Override
  public boolean hasUser(StoreNames names) {
    return false;
  }

  @Override
  public Optional<StoredClaim> claimOn(StoreNames names) {
    return claims.read().on(names.schema());
  }

  @Override
  public boolean replaceClaim(StoredClaim stored, StoredClaim wanted) {
    NatsClaims.Held held = claims.read();
    return held.on(stored.schema()).equals(Optional.of(stored))
        && claims.write(held, stored.schema(), Optional.of(wanted));
  }

  @Override
  public SchemaState stateOf(StoreNames names, String password) {
    NatsData data = data(names);
    boolean fenced = data.isFenced();
    return new SchemaState(
        fenced,
        fenced,
        data.holdsData(),
        data.find(StoredKey.PREFIX + ClusterId.KEY).map(ClusterId::of));
  }

  /** The bucket is the tenant's alone, so any write shows a running server. */
  @Override
  public long lastRenewal(StoreNames names) {
    NatsData data = data(names);
    return data.holdsData() ? data.revision() : 0;
  }

  @Override
  public Provision provision(Claim claim, String password) {
    acquire(claim);
    NatsData data = data(claim.names());
    data.ensureWritable();
    return new Provision(data.holdsData(), login, data.replicas());
  }

  @Override
  public boolean isAsProvisioned(StoreNames names, Provision provision) {
    NatsData data = data(names);
    return data.hasKinesSettings() && data.replicas() == provision.replicas();
  }

  @Override
  public boolean remove(Claim claim) {
    String schema = claim.names().schema();
    return ifOwned(
        claim,
        () -> {
          new NatsBucket(nats, schema).delete();
          boolean released;
          do {
            released = claims.write(claims.read(), schema, Optional.empty());
          } while (!released);
        });
  }

  /** Fences the bucket, since the operator cannot revoke the DataStore's login. */
  @Override
  public boolean retain(Claim claim) {
    return ifOwned(
        claim,
        () -> {
          NatsData data = data(claim.names());
          if (data.holdsData()) {
            data.fence();
          }
        });
  }

  @Override
  public NatsData data(StoreNames names) {
    return new NatsData(new NatsBucket(nats, names.schema()));
  }

  @Override
  public void close() {
    nats.close();
  }

  private boolean ifOwned(Claim claim, Runnable work) {
    if (claims.read().on(claim.names().schema()).isEmpty()
        && (!claim.adopts() || !knows(claim.names()))) {
      return true;
    }
    try {
      acquire(claim);
    } catch (NameRefusedException e) {
      return false;
    }
    work.run();
    return true;
  }

  private void acquire(Claim asked) {
    String schema = asked.names().schema();
    if (!isBucketName(schema)) {
      throw new NameRefusedException(
          "on NATS a schema is at most 250 letters, digits, '_' or '-', and is not "
              + NatsClaims.BUCKET);
    }
    // The user is the DataStore's, and may change with it.
    Claim claim = asked.on(new StoreNames(schema, ""));
    NatsClaims.Held held;
    do {
      // Read the bucket before the claims: a rival claims before it creates, so we see its claim.
      Optional<StreamInfo> bucket = new NatsBucket(nats, schema).find();
      held = claims.read();
      if (held.on(schema).isPresent()) {
        held.on(schema).get().requireHeldBy(claim, "schema \"" + schema + "\"");
      } else {
        requireFree(claim, bucket, held);
      }
    } while (!claims.write(held, schema, Optional.of(StoredClaim.of(claim, held.on(schema)))));
  }

  private static void requireFree(Claim claim, Optional<StreamInfo> bucket, NatsClaims.Held held) {
    if (bucket.isPresent() && !(claim.adopts() && NatsData.couldBeKines(bucket.get()))) {
      throw new NameRefusedException(
          "schema \"%s\" is a bucket in the store that was not made for this tenant"
              .formatted(claim.names().schema()));
    }
    // Kamaji lets several DataStores name one account, and their tenants must keep running.
    boolean running = bucket.isPresent() && claim.takes() == Claim.Takes.KAMAJIS;
    if (!held.claims().isEmpty() && !running) {
      throw new NameRefusedException(
          "a NATS account holds one tenant, and this one has another's data; give each"
              + " tenant an account and a DataStore of its own");
    }
  }

  private static boolean isBucketName(String schema) {
    return BUCKET_NAME.matcher(schema).matches() && !schema.equals(NatsClaims.BUCKET);
  }
}
