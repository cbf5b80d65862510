/** The encrypted archive format, and its transport: spool files, S3 and the kubectl plugin. */
package io.kamaji.backup;
