// The sky, and the grid through the origin. The grid hides nothing, so a body
// that has fallen below it is still seen.
in vec3 sight;
in vec4 cells;
in float closing;
out vec4 result;

void main() {
    float height = dot(sight, up) * inversesqrt(dot(sight, sight));
    vec3 shade = horizon + (height > 0.0 ? zenith - horizon : nadir - horizon) * (1.2 * abs(height) / (abs(height) + 0.22));

    vec4 cell = cells / max(closing, 1e-4);
    vec2 perPixel = fwidth(cell.xy) + 1e-9;
    float strength = gridColor.a * clamp(6.0 * closing - 0.02, 0.0, 1.0);
    shade += (gridColor.rgb - shade) * (strength * grid(cell.xy, perPixel));
    vec2 axis = clamp(1.2 - abs(cell.zw) / perPixel, 0.0, 1.0) * (2.4 * strength);
    shade += ((axis.y > axis.x ? axisUColor : axisVColor) - shade) * max(axis.x, axis.y);

    // Noise of one level hides the bands of a slow gradient.
    float noise = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    result = vec4(shade + noise / 255.0, 1.0);
}
