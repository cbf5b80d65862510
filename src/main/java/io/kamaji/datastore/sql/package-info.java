/** The driver for PostgreSQL, MySQL and MariaDB, where a tenant has a database and a user. */
package io.kamaji.datastore.sql;
