// A quad around each stroke, which is already in pixels.
layout(location = 0) in vec4 from; // x, y, depth, radius
layout(location = 1) in vec4 to;
layout(location = 2) in vec4 colorIn;

uniform vec4 depthToClip; // depth maps to x + y / depth + z * depth; w: the opacity

flat out vec4 color;
flat out vec3 shape; // length, and the radius at each end
out vec2 local;      // pixels along and across the stroke

void main() {
    vec2 span = to.xy - from.xy;
    float len = length(span);
    vec2 along = len > 1e-3 ? span / len : vec2(1.0, 0.0);
    float reach = max(from.w, to.w) + 1.0;
    bool atEnd = gl_VertexID >= 2;
    local = vec2(atEnd ? len + reach : -reach, gl_VertexID % 2 == 0 ? -reach : reach);
    vec2 pixel = from.xy + along * local.x + vec2(-along.y, along.x) * local.y;
    float depth = atEnd ? to.z : from.z;
    float z = depthToClip.x + (depthToClip.y != 0.0 ? depthToClip.y / depth : depthToClip.z * depth);
    gl_Position = vec4(2.0 * pixel / gridAxes.zw - 1.0, clamp(z, -1.0, 1.0), 1.0);
    color = vec4(colorIn.rgb, colorIn.a * depthToClip.w);
    shape = vec3(len, from.w, to.w);
}
