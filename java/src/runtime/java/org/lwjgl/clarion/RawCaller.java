package org.lwjgl.clarion;

/** Calls a handler of a raw event, whose type belongs to one copy of the API. */
public interface RawCaller {
    void call(Object handler, long event, int status);
}
