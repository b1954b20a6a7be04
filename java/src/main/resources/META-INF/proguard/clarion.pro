# Clarion defines these classes at run time, and a game has only one version of LWJGL.
-dontwarn org.lwjgl.**
