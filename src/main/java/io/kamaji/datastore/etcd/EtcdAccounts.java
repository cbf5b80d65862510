package io.kamaji.datastore.etcd;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import io.etcd.jetcd.api.AuthEnableRequest;
import io.etcd.jetcd.api.AuthEnableResponse;
import io.etcd.jetcd.api.AuthGrpc;
import io.etcd.jetcd.api.AuthRoleAddRequest;
import io.etcd.jetcd.api.AuthRoleDeleteRequest;
import io.etcd.jetcd.api.AuthRoleGetRequest;
import io.etcd.jetcd.api.AuthRoleGetResponse;
import io.etcd.jetcd.api.AuthRoleGrantPermissionRequest;
import io.etcd.jetcd.api.AuthRoleListRequest;
import io.etcd.jetcd.api.AuthRoleRevokePermissionRequest;
import io.etcd.jetcd.api.AuthUserAddRequest;
import io.etcd.jetcd.api.AuthUserDeleteRequest;
import io.etcd.jetcd.api.AuthUserGetRequest;
import io.etcd.jetcd.api.AuthUserGetResponse;
import io.etcd.jetcd.api.AuthUserGrantRoleRequest;
import io.etcd.jetcd.api.AuthUserRevokeRoleRequest;
import io.etcd.jetcd.api.AuthenticateRequest;
import io.etcd.jetcd.api.Permission;
import io.grpc.MethodDescriptor;
import java.util.List;
import java.util.Optional;

/** Users, roles and the auth switch. It reads before it writes: a change slows every tenant. */
record EtcdAccounts(EtcdMembers etcd) {
  static final String ROOT = "root";

  private static final String NO_USER = "user name not found";
  private static final String NO_ROLE = "role name not found";
  private static final String EXISTS = "already exists";

  // jetcd's messages predate these two fields and this call, so they are given by number.
  private static final int USER_OPTIONS_FIELD = 3;
  private static final ByteString NO_PASSWORD =
      field(1, UnknownFieldSet.Field.newBuilder().addVarint(1)).toByteString();
  private static final int AUTH_ENABLED_FIELD = 2;
  private static final MethodDescriptor<AuthEnableRequest, AuthEnableResponse> AUTH_STATUS =
      AuthGrpc.getAuthEnableMethod().toBuilder()
          .setFullMethodName("etcdserverpb.Auth/AuthStatus")
          .build();

  /** The user's roles, or empty if there is no such user. */
  Optional<List<String>> rolesOf(String user) {
    return etcd.callUnless(
            NO_USER,
            AuthGrpc.getUserGetMethod(),
            AuthUserGetRequest.newBuilder().setName(user).build())
        .map(AuthUserGetResponse::getRolesList);
  }

  /** The role's permissions, or empty if there is no such role. */
  Optional<List<Permission>> permissionsOf(String role) {
    return etcd.callUnless(
            NO_ROLE,
            AuthGrpc.getRoleGetMethod(),
            AuthRoleGetRequest.newBuilder().setRole(role).build())
        .map(AuthRoleGetResponse::getPermList);
  }

  static Permission readWrite(KeyRange range) {
    return Permission.newBuilder()
        .setPermType(Permission.Type.READWRITE)
        .setKey(range.start())
        .setRangeEnd(range.end())
        .build();
  }

  static Permission readOnly(KeyRange range) {
    return readWrite(range).toBuilder().setPermType(Permission.Type.READ).build();
  }

  /** Leaves the role with this range and no other. */
  void ensureRole(String role, KeyRange range) {
    List<Permission> held = ensureRole(role);
    Permission wanted = readWrite(range);
    if (!held.contains(wanted)) {
      grant(role, wanted);
    }
    for (Permission permission : held) {
      if (!new KeyRange(permission.getKey(), permission.getRangeEnd()).equals(range)) {
        etcd.call(
            AuthGrpc.getRoleRevokePermissionMethod(),
            AuthRoleRevokePermissionRequest.newBuilder()
                .setRole(role)
                .setKey(permission.getKey())
                .setRangeEnd(permission.getRangeEnd())
                .build());
      }
    }
  }

  /** The user has no password, so only a certificate of that name signs in as it. */
  void ensureUser(String user, String role) {
    Optional<List<String>> roles = rolesOf(user);
    if (roles.isEmpty()) {
      UnknownFieldSet options =
          field(
              USER_OPTIONS_FIELD,
              UnknownFieldSet.Field.newBuilder().addLengthDelimited(NO_PASSWORD));
      etcd.callUnless(
          EXISTS,
          AuthGrpc.getUserAddMethod(),
          AuthUserAddRequest.newBuilder().setName(user).setUnknownFields(options).build());
    }
    List<String> held = roles.orElse(List.of());
    if (!held.contains(role) && !held.contains(EtcdFences.roleOf(role))) {
      grantRole(user, role);
    }
  }

  void grantRole(String user, String role) {
    etcd.call(
        AuthGrpc.getUserGrantRoleMethod(),
        AuthUserGrantRoleRequest.newBuilder().setUser(user).setRole(role).build());
  }

  void revokeRole(String user, String role) {
    etcd.callUnless(
        "role is not granted",
        AuthGrpc.getUserRevokeRoleMethod(),
        AuthUserRevokeRoleRequest.newBuilder().setName(user).setRole(role).build());
  }

  List<String> roles() {
    return etcd.call(AuthGrpc.getRoleListMethod(), AuthRoleListRequest.getDefaultInstance())
        .getRolesList();
  }

  /** A grant replaces the role's rights on that range in one step, so reads never fail. */
  void makeReadOnly(String role, KeyRange range) {
    Permission read = readOnly(range);
    if (permissionsOf(role).filter(held -> !held.contains(read)).isPresent()) {
      grant(role, read);
    }
  }

  void deleteRole(String role) {
    etcd.callUnless(
        NO_ROLE,
        AuthGrpc.getRoleDeleteMethod(),
        AuthRoleDeleteRequest.newBuilder().setRole(role).build());
  }

  void deleteUser(String user) {
    etcd.callUnless(
        NO_USER,
        AuthGrpc.getUserDeleteMethod(),
        AuthUserDeleteRequest.newBuilder().setName(user).build());
  }

  boolean isAuthEnabled() {
    return etcd.callUnless("unknown method", AUTH_STATUS, AuthEnableRequest.getDefaultInstance())
        .map(status -> status.getUnknownFields().hasField(AUTH_ENABLED_FIELD))
        .orElseGet(this::refusesLogins);
  }

  void enableAuth() {
    if (!isAuthEnabled()) {
      ensureRole(ROOT);
      ensureUser(ROOT, ROOT);
      etcd.call(AuthGrpc.getAuthEnableMethod(), AuthEnableRequest.getDefaultInstance());
    }
  }

  // etcd 3.4 tells whether auth is on only in its answer to a login.
  private boolean refusesLogins() {
    try {
      etcd.call(AuthGrpc.getAuthenticateMethod(), AuthenticateRequest.getDefaultInstance());
      return true;
    } catch (EtcdMembers.Refusal e) {
      return !e.says("not enabled");
    }
  }

  private void grant(String role, Permission permission) {
    etcd.call(
        AuthGrpc.getRoleGrantPermissionMethod(),
        AuthRoleGrantPermissionRequest.newBuilder().setName(role).setPerm(permission).build());
  }

  /** Adds the role if it is missing, and returns its permissions. */
  List<Permission> ensureRole(String role) {
    Optional<List<Permission>> held = permissionsOf(role);
    if (held.isEmpty()) {
      etcd.callUnless(
          EXISTS,
          AuthGrpc.getRoleAddMethod(),
          AuthRoleAddRequest.newBuilder().setName(role).build());
    }
    return held.orElse(List.of());
  }

  private static UnknownFieldSet field(int number, UnknownFieldSet.Field.Builder value) {
    return UnknownFieldSet.newBuilder().addField(number, value.build()).build();
  }
}
