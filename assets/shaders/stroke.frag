flat in vec4 color;
flat in vec3 shape;
in vec2 local;
out vec4 result;

void main() {
    float nearest = clamp(local.x, 0.0, shape.x);
    float radius = mix(shape.y, shape.z, nearest / max(shape.x, 1e-3));
    float cover = radius + 0.5 - length(vec2(local.x - nearest, local.y));
    if (shape.y != shape.z) { // an arrowhead has a square back
        cover = min(cover, local.x + 0.5);
    }
    result = vec4(color.rgb, color.a * clamp(cover, 0.0, 1.0));
}
