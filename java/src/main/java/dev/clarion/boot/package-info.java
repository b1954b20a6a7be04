/** Gets Clarion in under LWJGL. It names none of LWJGL's types, which may be in another class loader. Not API. */
package dev.clarion.boot;
