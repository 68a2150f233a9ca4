// One triangle that covers the picture, behind everything.
out vec3 sight;
out vec4 cells;    // where the sight meets the grid, wrapped and not, times closing
out float closing; // how fast it nears the grid; negative if it never does

void main() {
    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    gl_Position = vec4(corner, 1.0, 1.0);
    vec3 across = rayRight.xyz * corner.x + rayDown.xyz * corner.y;
    vec3 start = flatView ? across * gridEye.w : vec3(0.0);
    sight = flatView ? rayCenter.xyz : rayCenter.xyz + across;

    float height = gridEye.z + dot(start, gridNormal);
    float rising = dot(sight, gridNormal);
    float side = (flatView ? rising > 0.0 : height < 0.0) ? 1.0 : -1.0;
    closing = side * rising;
    vec2 reached = onGrid(start) * closing - side * height * onGrid(sight);
    cells = reached.xyxy + vec4(gridEye.xy, gridAxes.xy) * closing;
    if (flatView) { // it has no horizon, so it gets the shades below one
        sight = gridU + up * (-0.25 * corner.y - 0.35);
    }
}
