/** What the kubectl plugin shows: a manifest rendered offline, and a tenant's status report. */
package io.kamaji.model.view;
