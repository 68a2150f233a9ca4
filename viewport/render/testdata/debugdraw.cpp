// The baseline for drawing: Bullet's debugDrawWorld into one batch of OpenGL lines.
//
// Input: the picture's size, a view-projection matrix by columns, a hull's points,
// and the bodies. Then, for each further word, it draws a frame, reads it back,
// and prints the milliseconds taken, the lines drawn and the pixels lit.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <btBulletCollisionCommon.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

struct Vertex {
    float x, y, z;
    uint8_t color[4];
};

struct LineBatch : btIDebugDraw {
    std::vector<Vertex> vertices;

    void drawLine(const btVector3& from, const btVector3& to, const btVector3& c) override {
        const uint8_t r = uint8_t(255 * c.x()), g = uint8_t(255 * c.y()), b = uint8_t(255 * c.z());
        vertices.push_back({from.x(), from.y(), from.z(), {r, g, b, 255}});
        vertices.push_back({to.x(), to.y(), to.z(), {r, g, b, 255}});
    }
    void drawContactPoint(const btVector3&, const btVector3&, btScalar, int, const btVector3&) override {}
    void reportErrorWarning(const char*) override {}
    void draw3dText(const btVector3&, const char*) override {}
    void setDebugMode(int) override {}
    int getDebugMode() const override { return DBG_DrawWireframe; }
};

static btVector3 readVector() {
    float x, y, z;
    std::cin >> x >> y >> z;
    return {x, y, z};
}

static bool startOpenGL(int width, int height, const float* matrix) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API)) return false;
    if (!eglMakeCurrent(display, nullptr, nullptr, eglCreateContext(display, nullptr, nullptr, attributes))) return false;

    GLuint framebuffer, buffers[2], array, vertices;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, buffers);
    for (int depth = 0; depth < 2; depth++) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffers[depth]);
        glRenderbufferStorage(GL_RENDERBUFFER, depth ? GL_DEPTH_COMPONENT24 : GL_RGBA8, width, height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, buffers[depth]);
    }
    glViewport(0, 0, width, height);
    glEnable(GL_DEPTH_TEST);

    const char* sources[] = {
        "#version 330 core\n layout(location=0) in vec3 p; layout(location=1) in vec4 c; uniform mat4 m; flat out vec4 color;"
        "void main() { color = c; gl_Position = m * vec4(p, 1); }",
        "#version 330 core\n flat in vec4 color; out vec4 result; void main() { result = color; }"};
    const GLuint program = glCreateProgram();
    for (int fragment = 0; fragment < 2; fragment++) {
        const GLuint shader = glCreateShader(fragment ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &sources[fragment], nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "m"), 1, GL_FALSE, matrix);

    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &vertices);
    glBindBuffer(GL_ARRAY_BUFFER, vertices);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex), nullptr);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(Vertex), reinterpret_cast<void*>(offsetof(Vertex, color)));
    return glGetError() == GL_NO_ERROR;
}

static btCollisionShape* makeShape(const std::string& type, const btVector3& size, btCollisionShape* hull) {
    if (type == "box") return new btBoxShape(size);
    if (type == "sphere") return new btSphereShape(size.x());
    if (type == "capsule") return new btCapsuleShape(size.x(), 2 * size.y());
    if (type == "cylinder") return new btCylinderShape(size);
    if (type == "cone") return new btConeShape(size.x(), 2 * size.y());
    return hull;
}

int main() {
    int width, height, count;
    float matrix[16];
    std::cin >> width >> height;
    for (float& value : matrix) std::cin >> value;
    if (!startOpenGL(width, height, matrix)) {
        std::cerr << "no OpenGL 3.3 through surfaceless EGL\n";
        return 1;
    }
    btConvexHullShape hull;
    for (std::cin >> count; count > 0; count--) hull.addPoint(readVector());
    hull.initializePolyhedralFeatures();  // so that its faces are drawn, as a careful user would have it

    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    auto& world = *new btCollisionWorld(&dispatcher, &broadphase, &configuration);
    for (std::cin >> count; count > 0; count--) {
        std::string type;
        float w;
        std::cin >> type;
        const btVector3 size = readVector(), position = readVector(), axis = readVector();
        std::cin >> w;
        auto* body = new btCollisionObject;
        body->setCollisionShape(makeShape(type, size, &hull));
        body->setWorldTransform(btTransform(btQuaternion(axis.x(), axis.y(), axis.z(), w), position));
        world.addCollisionObject(body);
    }

    LineBatch lines;
    world.setDebugDrawer(&lines);
    std::vector<uint32_t> pixels(size_t(width) * height);
    for (std::string word; std::cin >> word;) {
        const auto start = std::chrono::steady_clock::now();
        lines.vertices.clear();
        world.debugDrawWorld();
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glBufferData(GL_ARRAY_BUFFER, lines.vertices.size() * sizeof(Vertex), lines.vertices.data(), GL_STREAM_DRAW);
        glDrawArrays(GL_LINES, 0, GLsizei(lines.vertices.size()));
        glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
        const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
        std::cout << taken.count() << ' ' << lines.vertices.size() / 2 << ' '
                  << pixels.size() - std::count(pixels.begin(), pixels.end(), 0u) << std::endl;
    }
}
