/** The commands that show and steer the wave of a TenantClass. */
package io.kamaji.cli.plugin.rollout;
