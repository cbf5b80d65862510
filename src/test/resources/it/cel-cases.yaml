# One case for each CEL rule, under the rule's message. Every value is a merge patch of the spec.
#   given:  changes a minimal valid manifest, to which accepted and refused are then added
#   stored: the same, but the manifest is created first, so accepted and refused are updates
#   refusedName: for a rule about the name

KubeconfigGenerator:
  user needs exactly one of stringValue and fromDefinition:
    accepted: {user: {stringValue: null, fromDefinition: metadata.name}}
    refused: {user: {fromDefinition: metadata.name}}
  a group needs exactly one of stringValue and fromDefinition:
    accepted: {groups: [{stringValue: a}]}
    refused: {groups: [{}]}

DataStore:
  etcd needs tlsConfig.certificateAuthority.privateKey, as content or a secretReference:
    given: {tlsConfig: {certificateAuthority: {privateKey: {secretReference: null}}}}
    accepted: {tlsConfig: {certificateAuthority: {privateKey: {content: eA==}}}}
    refused: {}
  etcd needs tlsConfig.clientCertificate.certificate, as content or a secretReference:
    given: {tlsConfig: {clientCertificate: {certificate: {secretReference: null}}}}
    accepted: {tlsConfig: {clientCertificate: {certificate: {content: eA==}}}}
    refused: {}
  etcd needs tlsConfig.clientCertificate.privateKey, as content or a secretReference:
    given: {tlsConfig: {clientCertificate: {privateKey: {secretReference: null}}}}
    accepted: {tlsConfig: {clientCertificate: {privateKey: {content: eA==}}}}
    refused: {}
  tlsConfig.clientCertificate.certificate needs content or a secretReference:
    given: {driver: MySQL, tlsConfig: {clientCertificate: {certificate: {secretReference: null}}}}
    accepted: {tlsConfig: {clientCertificate: {certificate: {content: eA==}}}}
    refused: {}
  basicAuth.username needs content or a secretReference:
    given: {driver: MySQL, basicAuth: {username: {}, password: {content: eA==}}}
    accepted: {basicAuth: {username: {content: eA==}}}
    refused: {}
  basicAuth.password needs content or a secretReference:
    given: {driver: PostgreSQL, basicAuth: {username: {content: eA==}, password: {}}}
    accepted: {basicAuth: {password: {content: eA==}}}
    refused: {}
  this driver needs tlsConfig or basicAuth:
    given: {driver: NATS}
    accepted: {}
    refused: {tlsConfig: null}
  tlsConfig.sslMode verify-ca needs PostgreSQL, since tenants on other drivers can verify a CA only together with the name:
    given: {tlsConfig: {sslMode: verify-ca}}
    accepted: {driver: PostgreSQL}
    refused: {driver: MySQL}
  must be a size such as 1Gi, or 0:
    accepted: {tenantCeiling: 1.5Gi}
    refused: {tenantCeiling: -1Gi}
  upkeep and tenantCeiling need etcd, since no other driver has a shared quota:
    given: {upkeep: true}
    accepted: {driver: etcd}
    refused: {driver: MySQL}
  a DataStore keeps the driver that it was created with:
    stored: {}
    accepted: {endpoints: ["127.0.0.1:2"]}
    refused: {driver: MySQL}
  driver cannot be changed:
    stored: {driver: MySQL}
    accepted: {endpoints: ["127.0.0.1:2"]}
    refused: {driver: etcd}

TenantControlPlane:
  give either configMap or secret:
    accepted: {addons: {manifests: [{name: a, secret: a}]}}
    refused: {addons: {manifests: [{name: a, secret: a, configMap: a}]}}
  className cannot be left out once set; to leave the class, set it to the empty string:
    stored: {className: gold}
    accepted: {className: ""}
    refused: {className: null}
  spec.controlPlane.service.serviceType is needed, unless className names a class:
    given: {controlPlane: null}
    accepted: {className: gold}
    refused: {className: ""}
  dataStoreQuota.size must be a size such as 500Mi or 2G:
    accepted: {dataStoreQuota: {size: 1.5Gi}}
    refused: {dataStoreQuota: {size: 500MB}}
  dataStore cannot be removed once set:
    stored: {dataStore: one}
    accepted: {dataStore: two}
    refused: {dataStore: null}
  spec cannot be removed:
    stored: {}
    accepted: {dataStore: one}
    refused: null
  dataStoreDeletionPolicy cannot be left out while it is Retain; to end that, set it to Delete:
    stored: {dataStoreDeletionPolicy: Retain}
    accepted: {dataStoreDeletionPolicy: Delete}
    refused: {dataStoreDeletionPolicy: null}
  encryption.enabled cannot be left out while it is true; to store Secrets in plain text, set it to false:
    stored: {encryption: {enabled: true}}
    accepted: {encryption: {enabled: false}}
    refused: {encryption: null}
  networkPolicy.enabled cannot be left out while it is true; to remove the policy, set it to false:
    stored: {networkPolicy: {enabled: true}}
    accepted: {networkPolicy: {enabled: false}}
    refused: {networkPolicy: {enabled: null}}
  audit cannot be left out while it is on; to stop the log, set audit.enabled to false:
    stored: {audit: {}}
    accepted: {audit: {enabled: false}}
    refused: {audit: null}
  dataStoreSchema cannot be removed once set:
    stored: {dataStoreSchema: one}
    accepted: {dataStoreUsername: one}
    refused: {dataStoreSchema: null}
  dataStoreUsername cannot be removed once set:
    stored: {dataStoreUsername: one}
    accepted: {dataStoreSchema: one}
    refused: {dataStoreUsername: null}
  dataStoreSchema cannot be changed:
    stored: {dataStoreSchema: one}
    accepted: {dataStoreUsername: two}
    refused: {dataStoreSchema: two}
  dataStoreUsername cannot be changed:
    stored: {dataStoreUsername: one}
    accepted: {dataStoreSchema: two}
    refused: {dataStoreUsername: two}
  networkProfile.loadBalancerSourceRanges needs serviceType LoadBalancer:
    given: {networkProfile: {loadBalancerSourceRanges: [192.0.2.0/24]}}
    accepted: {controlPlane: {service: {serviceType: LoadBalancer}}}
    refused: {}
  networkProfile.loadBalancerClass needs serviceType LoadBalancer:
    given: {networkProfile: {loadBalancerClass: example.com/one}}
    accepted: {controlPlane: {service: {serviceType: LoadBalancer}}}
    refused: {}
  controlPlane.service.allocateLoadBalancerNodePorts needs serviceType LoadBalancer:
    given: {controlPlane: {service: {allocateLoadBalancerNodePorts: false}}}
    accepted: {controlPlane: {service: {serviceType: LoadBalancer}}}
    refused: {}
  controlPlane.service.loadBalancerIP needs serviceType LoadBalancer:
    given: {controlPlane: {service: {loadBalancerIP: 192.0.2.9}}}
    accepted: {controlPlane: {service: {serviceType: LoadBalancer}}}
    refused: {}
  headless cannot be changed:
    stored: {networkProfile: {address: 192.0.2.9}}
    accepted: {controlPlane: {service: {headless: false}}}
    refused: {controlPlane: {service: {headless: true}}}
  loadBalancerIP must be an IP address:
    given: {controlPlane: {service: {serviceType: LoadBalancer}}}
    accepted: {controlPlane: {service: {loadBalancerIP: "2001:db8::9"}}}
    refused: {controlPlane: {service: {loadBalancerIP: api.example}}}
  networkProfile.loadBalancerClass cannot be added to or removed from an existing load balancer:
    stored:
      controlPlane: {service: {serviceType: LoadBalancer}}
      networkProfile: {loadBalancerClass: example.com/one}
    accepted:
      controlPlane: {service: {serviceType: ClusterIP}}
      networkProfile: {loadBalancerClass: null}
    refused: {networkProfile: {loadBalancerClass: null}}
  loadBalancerClass cannot be changed:
    stored:
      controlPlane: {service: {serviceType: LoadBalancer}}
      networkProfile: {loadBalancerClass: example.com/one}
    accepted: {networkProfile: {port: 7443}}
    refused: {networkProfile: {loadBalancerClass: example.com/two}}
  a DaemonSet takes no replicas, and a Deployment at least one:
    given: {addons: {konnectivity: {agent: {replicas: 2}}}}
    accepted: {addons: {konnectivity: {agent: {mode: Deployment}}}}
    refused: {addons: {konnectivity: {agent: {mode: DaemonSet}}}}
  set either ingress or gateway, not both:
    given: {controlPlane: {ingress: {hostname: a.example.com}}}
    accepted: {}
    refused: {controlPlane: {gateway: {hostname: a.example.com}}}
  advertiseAddress must be an IP address:
    accepted: {networkProfile: {advertiseAddress: "2001:db8::1"}}
    refused: {networkProfile: {advertiseAddress: a.example.com}}
  clusterDomain cannot be changed:
    stored: {networkProfile: {clusterDomain: one.local}}
    accepted: {networkProfile: {port: 7443}}
    refused: {networkProfile: {clusterDomain: two.local}}
  each entry of loadBalancerSourceRanges must be a CIDR:
    given: {controlPlane: {service: {serviceType: LoadBalancer}}}
    accepted: {networkProfile: {loadBalancerSourceRanges: [192.0.2.0/24, "2001:db8::/32"]}}
    refused: {networkProfile: {loadBalancerSourceRanges: [192.0.2.0/24, 192.0.2.1]}}
  podCidr must be a CIDR or empty:
    accepted: {networkProfile: {podCidr: ""}}
    refused: {networkProfile: {podCidr: 10.244.0.0}}
  serviceCidr must be a CIDR or empty:
    accepted: {networkProfile: {serviceCidr: ""}}
    refused: {networkProfile: {serviceCidr: 10.96.0.0/33}}
  each entry of podCidrs must be a CIDR:
    accepted: {networkProfile: {podCidrs: [10.244.0.0/16, "fd00:1::/56"]}}
    refused: {networkProfile: {podCidrs: [10.244.0.0/16, "fd00:1::"]}}
  each entry of serviceCidrs must be a CIDR:
    accepted: {networkProfile: {serviceCidrs: [10.96.0.0/16, "fd00:2::/108"]}}
    refused: {networkProfile: {serviceCidrs: [10.96.0.0/16, ten]}}

# These also serve the Template, whose spec.template.spec they then patch.
TenantClass:
  give either configMap or secret:
    accepted: {template: {addons: {manifests: [{name: a, secret: a}]}}}
    refused: {template: {addons: {manifests: [{name: a}]}}}
  dataStoreQuota.size must be a size such as 500Mi or 2G:
    accepted: {template: {dataStoreQuota: {size: 1.5Gi}}}
    refused: {template: {dataStoreQuota: {size: 500MB}}}
  a DaemonSet takes no replicas, and a Deployment at least one:
    given: {template: {addons: {konnectivity: {agent: {replicas: 2}}}}}
    accepted: {template: {addons: {konnectivity: {agent: {mode: Deployment}}}}}
    refused: {template: {addons: {konnectivity: {agent: {mode: DaemonSet}}}}}

KamajiControlPlane:
  give either configMap or secret:
    accepted: {addons: {manifests: [{name: a, secret: a}]}}
    refused: {addons: {manifests: [{name: a, secret: a, configMap: a}]}}
  dataStoreQuota.size must be a size such as 500Mi or 2G:
    accepted: {dataStoreQuota: {size: 1.5Gi}}
    refused: {dataStoreQuota: {size: 500MB}}
  a DaemonSet takes no replicas, and a Deployment at least one:
    given: {addons: {konnectivity: {agent: {replicas: 2}}}}
    accepted: {addons: {konnectivity: {agent: {mode: Deployment}}}}
    refused: {addons: {konnectivity: {agent: {mode: DaemonSet}}}}
  dataStoreUsername cannot be changed:
    stored: {dataStoreUsername: one}
    accepted: {dataStoreSchema: two}
    refused: {dataStoreUsername: two}
  deploymentNamespace cannot be changed:
    stored: {deployment: {externalClusterReference: {kubeconfigSecretName: a, kubeconfigSecretKey: a, deploymentNamespace: one}}}
    accepted: {deployment: {externalClusterReference: {kubeconfigSecretName: b, kubeconfigSecretKey: b}}}
    refused: {deployment: {externalClusterReference: {deploymentNamespace: two}}}
  deployment.externalClusterReference cannot be added or removed:
    stored: {}
    accepted: {deployment: {runtimeClassName: other}}
    refused: {deployment: {externalClusterReference: {kubeconfigSecretName: a, kubeconfigSecretKey: a, deploymentNamespace: one}}}
  loadBalancerClass cannot be changed:
    stored: {network: {serviceType: LoadBalancer, loadBalancerConfig: {loadBalancerClass: example.com/one}}}
    accepted: {network: {loadBalancerConfig: {loadBalancerSourceRanges: [192.0.2.0/24]}}}
    refused: {network: {loadBalancerConfig: {loadBalancerClass: example.com/two}}}
  loadBalancerClass cannot be added or removed:
    stored: {network: {serviceType: LoadBalancer, loadBalancerConfig: {}}}
    accepted: {network: {loadBalancerConfig: {loadBalancerSourceRanges: [192.0.2.0/24]}}}
    refused: {network: {loadBalancerConfig: {loadBalancerClass: example.com/one}}}
  loadBalancerConfig.loadBalancerSourceRanges needs serviceType LoadBalancer:
    given: {network: {loadBalancerConfig: {loadBalancerSourceRanges: [192.0.2.0/24]}}}
    accepted: {network: {serviceType: LoadBalancer}}
    refused: {network: {serviceType: ClusterIP}}
  allocateLoadBalancerNodePorts needs serviceType LoadBalancer:
    given: {network: {allocateLoadBalancerNodePorts: false}}
    accepted: {network: {serviceType: LoadBalancer}}
    refused: {network: {serviceType: ClusterIP}}
  loadBalancerConfig.loadBalancerClass needs serviceType LoadBalancer:
    given: {network: {loadBalancerConfig: {loadBalancerClass: example.com/one}}}
    accepted: {network: {serviceType: LoadBalancer}}
    refused: {network: {serviceType: ClusterIP}}

ArchiveListing:
  tenant must be a name of lower-case letters, digits, '-' and '.':
    given: {location: a}
    accepted: {tenant: a.b-1}
    refused: {tenant: ../a}
  location must be a name of lower-case letters, digits, '-' and '.':
    given: {location: a}
    accepted: {location: a.b-1}
    refused: {location: ../a}
  a listing cannot be changed; create another:
    stored: {location: a}
    accepted: {location: a}
    refused: {location: b}

BackupLocation:
  prefix must be folders such as a/b, each starting with a letter or digit:
    given: {namespaces: [a], s3: {endpoint: "https://s3.invalid", bucket: a, credentialsSecret: {namespace: a, name: b}}}
    accepted: {s3: {prefix: a/b/}}
    refused: {s3: {prefix: a/../b}}
  bucket must be a name of letters, digits, '.', '_' and '-', and not a URL:
    given: {namespaces: [a], s3: {endpoint: "https://s3.invalid", bucket: a, credentialsSecret: {namespace: a, name: b}}}
    accepted: {s3: {bucket: a.b}}
    refused: {s3: {bucket: "s3://a"}}
  region must be letters, digits, '_' and '-':
    given: {namespaces: [a], s3: {endpoint: "https://s3.invalid", bucket: a, credentialsSecret: {namespace: a, name: b}}}
    accepted: {s3: {region: eu-1}}
    refused: {s3: {region: eu/1}}
  webIdentity.endpoint must be https://HOST or http://HOST, with a port if need be and no path:
    given: {namespaces: [a], s3: {endpoint: "https://s3.invalid", bucket: a, webIdentity: {roleARN: "arn:aws:iam::1:role/a"}}}
    accepted: {s3: {webIdentity: {endpoint: "https://sts.invalid"}}}
    refused: {s3: {webIdentity: {endpoint: "https://sts.invalid/a"}}}
  s3.endpoint must be https://HOST or http://HOST, with a port if need be and no path:
    given: {namespaces: [a], s3: {endpoint: "https://s3.invalid", bucket: a, credentialsSecret: {namespace: a, name: b}}}
    accepted: {s3: {endpoint: "http://[::1]:9000/"}}
    refused: {s3: {endpoint: s3.invalid}}
  credentialsSecret.name must be a name of lower-case letters, digits, '-' and '.':
    given: {namespaces: [a], s3: {endpoint: "https://s3.invalid", bucket: a, credentialsSecret: {namespace: a, name: b}}}
    accepted: {s3: {credentialsSecret: {name: a-b}}}
    refused: {s3: {credentialsSecret: {name: A}}}
  credentialsSecret.namespace must be a name of lower-case letters, digits, '-' and '.':
    given: {namespaces: [a], s3: {endpoint: "https://s3.invalid", bucket: a, credentialsSecret: {namespace: a, name: b}}}
    accepted: {s3: {credentialsSecret: {namespace: a-b}}}
    refused: {s3: {credentialsSecret: {namespace: A}}}
  give either credentialsSecret or webIdentity:
    given: {namespaces: [a], s3: {endpoint: "https://s3.invalid", bucket: a}}
    accepted: {s3: {credentialsSecret: {namespace: a, name: b}}}
    refused: {}

TenantBackup:
  keySecret.name must be a name of lower-case letters, digits, '-' and '.':
    given: {location: a}
    accepted: {keySecret: {name: a.b-1}}
    refused: {keySecret: {name: ../a}}
  location must be a name of lower-case letters, digits, '-' and '.':
    given: {location: a}
    accepted: {location: a.b-1}
    refused: {location: ../a}
  tenant must be a name of lower-case letters, digits, '-' and '.':
    given: {location: a}
    accepted: {tenant: a.b-1}
    refused: {tenant: ../a}
  a backup cannot be changed; create another:
    stored: {location: a}
    accepted: {location: a}
    refused: {location: b}
  location is needed, unless kubectl kamaji has set file:
    accepted: {location: a}
    refused: {}

TenantBackupSchedule:
  keySecret.name must be a name of lower-case letters, digits, '-' and '.':
    given: {location: a, schedule: "@daily"}
    accepted: {keySecret: {name: a.b-1}}
    refused: {keySecret: {name: ../a}}
  location must be a name of lower-case letters, digits, '-' and '.':
    given: {location: a, schedule: "@daily"}
    accepted: {location: a.b-1}
    refused: {location: ../a}
  tenant must be a name of lower-case letters, digits, '-' and '.':
    given: {location: a, schedule: "@daily"}
    accepted: {tenant: a.b-1}
    refused: {tenant: ../a}
  the name is a label of the backups, so it has at most 63 characters:
    given: {location: a, schedule: "@daily"}
    refusedName: a234567890123456789012345678901234567890123456789012345678901234

TenantRestore:
  fromNamespace must be the name of a namespace:
    given: {backup: a}
    accepted: {fromNamespace: a-b}
    refused: {fromNamespace: a.b}
  archive must be TENANT/NAME, as kubectl kamaji archives lists it:
    given: {location: a}
    accepted: {archive: a/b}
    refused: {archive: a/../b}
  location must be a name of lower-case letters, digits, '-' and '.':
    given: {archive: c/d}
    accepted: {location: a.b-1}
    refused: {location: ../a}
  keySecret.name must be a name of lower-case letters, digits, '-' and '.':
    given: {backup: a}
    accepted: {keySecret: {name: a.b-1}}
    refused: {keySecret: {name: ../a}}
  dataStore must be a name of lower-case letters, digits, '-' and '.':
    given: {backup: a}
    accepted: {dataStore: a.b-1}
    refused: {dataStore: ../a}
  backup must be a name of lower-case letters, digits, '-' and '.':
    given: {backup: a}
    accepted: {backup: a.b-1}
    refused: {backup: ../a}
  tenant must be a name of lower-case letters, digits, '-' and '.':
    given: {backup: a}
    accepted: {tenant: a.b-1}
    refused: {tenant: ../a}
  a restore cannot be changed; create another:
    stored: {backup: a}
    accepted: {backup: a}
    refused: {overwrite: true}
  give either backup, or location and archive:
    accepted: {backup: a}
    refused: {backup: a, location: b, archive: c/d}
  location and archive go together:
    accepted: {location: b, archive: c/d}
    refused: {archive: c/d}
  keysOnly cannot go with dataStore, fromNamespace or newPKI:
    given: {backup: a, keysOnly: true}
    accepted: {newPKI: false}
    refused: {newPKI: true}
