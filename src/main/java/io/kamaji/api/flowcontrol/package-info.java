/** Kubernetes' FlowSchema, whose library would add four versions of its API to the executable. */
package io.kamaji.api.flowcontrol;
