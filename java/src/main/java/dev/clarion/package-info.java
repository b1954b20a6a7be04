/**
 * Fast and safe OpenCL and OpenGL callbacks for LWJGL 2.
 *
 * <p>{@link dev.clarion.Clarion} installs them and shows what they do. {@link dev.clarion.Mailbox} brings them to the
 * game's thread, and {@link dev.clarion.Futures} turns them into futures.
 */
package dev.clarion;
