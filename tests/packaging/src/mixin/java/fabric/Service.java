package fabric;

import java.io.InputStream;
import java.net.URL;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.spongepowered.asm.launch.platform.container.ContainerHandleVirtual;
import org.spongepowered.asm.launch.platform.container.IContainerHandle;
import org.spongepowered.asm.mixin.MixinEnvironment;
import org.spongepowered.asm.mixin.transformer.IMixinTransformer;
import org.spongepowered.asm.mixin.transformer.IMixinTransformerFactory;
import org.spongepowered.asm.service.*;
import org.spongepowered.asm.util.IConsumer;

/** What Mixin asks of its host. */
public final class Service extends MixinServiceAbstract
        implements IClassProvider, IClassBytecodeProvider, IGlobalPropertyService {
    static IMixinTransformer transformer;

    private static final Map<String, IPropertyKey> KEYS = new HashMap<>();
    private static final Map<IPropertyKey, Object> VALUES = new HashMap<>();
    private static IMixinTransformerFactory factory;
    private static IConsumer<MixinEnvironment.Phase> phases;

    static void begin() {
        transformer = factory.createTransformer();
        phases.accept(MixinEnvironment.Phase.DEFAULT);
    }

    @Override
    public void offer(IMixinInternal internal) {
        factory = internal instanceof IMixinTransformerFactory ? (IMixinTransformerFactory) internal : factory;
    }

    @Override
    @SuppressWarnings("deprecation")
    public void wire(MixinEnvironment.Phase phase, IConsumer<MixinEnvironment.Phase> consumer) {
        phases = consumer;
    }

    @Override
    public String getName() {
        return "Knot";
    }

    @Override
    public boolean isValid() {
        return true;
    }

    @Override
    public IClassProvider getClassProvider() {
        return this;
    }

    @Override
    public IClassBytecodeProvider getBytecodeProvider() {
        return this;
    }

    @Override
    public ITransformerProvider getTransformerProvider() {
        return null;
    }

    @Override
    public IClassTracker getClassTracker() {
        return null;
    }

    @Override
    public IMixinAuditTrail getAuditTrail() {
        return null;
    }

    @Override
    public Collection<String> getPlatformAgents() {
        return Collections.emptyList();
    }

    @Override
    public IContainerHandle getPrimaryContainer() {
        return new ContainerHandleVirtual(getName());
    }

    @Override
    public InputStream getResourceAsStream(String name) {
        return Knot.instance.getResourceAsStream(name);
    }

    @Override
    @SuppressWarnings("deprecation")
    public URL[] getClassPath() {
        return Knot.instance.getURLs();
    }

    @Override
    public Class<?> findClass(String name) throws ClassNotFoundException {
        return Knot.instance.loadClass(name);
    }

    @Override
    public Class<?> findClass(String name, boolean initialize) throws ClassNotFoundException {
        return Class.forName(name, initialize, Knot.instance);
    }

    @Override
    public Class<?> findAgentClass(String name, boolean initialize) throws ClassNotFoundException {
        return findClass(name, initialize);
    }

    @Override
    public ClassNode getClassNode(String name) throws ClassNotFoundException {
        return getClassNode(name, false);
    }

    @Override
    public ClassNode getClassNode(String name, boolean isTransformed) throws ClassNotFoundException {
        ClassNode node = new ClassNode();
        new ClassReader(Knot.instance.read(name)).accept(node, 0);
        return node;
    }

    @Override
    public IPropertyKey resolveKey(String name) {
        return KEYS.computeIfAbsent(name, any -> new IPropertyKey() { });
    }

    @Override
    public <T> T getProperty(IPropertyKey key) {
        return getProperty(key, null);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T getProperty(IPropertyKey key, T otherwise) {
        return (T) VALUES.getOrDefault(key, otherwise);
    }

    @Override
    public String getPropertyString(IPropertyKey key, String otherwise) {
        return getProperty(key, otherwise);
    }

    @Override
    public void setProperty(IPropertyKey key, Object value) {
        VALUES.put(key, value);
    }
}
