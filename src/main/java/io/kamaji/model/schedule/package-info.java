/** Reads times that users give as cron expressions. */
package io.kamaji.model.schedule;
