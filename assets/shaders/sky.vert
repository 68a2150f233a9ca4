// One triangle that covers the picture, behind everything.
out vec3 across;

void main() {
    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    across = rayRight.xyz * corner.x + rayDown.xyz * corner.y;
    gl_Position = vec4(corner, 1.0, 1.0);
}
