/** A running tenant with workers: joining, upgrades, exposure, add-ons and the repair of drift. */
package io.kamaji.e2e.tenant;
