// The sky, and the grid through the origin. The grid hides nothing, so a body
// that has fallen below it is still seen.
in vec3 across;
out vec4 result;

void main() {
    bool flatView = rayCenter.w > 0.0;
    vec3 sight = flatView ? rayCenter.xyz : normalize(rayCenter.xyz + across);
    float height = flatView ? -0.5 * gl_FragCoord.y / screen.y - 0.1 : dot(sight, up.xyz);
    float away = abs(height) / (abs(height) + 0.22);
    vec3 shade = mix(horizon.rgb, height > 0.0 ? zenith.rgb : nadir.rgb, 1.2 * away);

    vec3 start = flatView ? across : vec3(0.0);
    float closing = dot(sight, gridNormal.xyz);
    float range = -(gridNormal.w + dot(start, gridNormal.xyz)) / closing;
    vec2 cell = gridCell(start + sight * range);
    vec2 perPixel = fwidth(cell) + 1e-9;
    if ((range > 0.0 || flatView) && abs(closing) > 1e-3) {
        float strength = gridColor.a * min(6.0 * abs(closing), 1.0);
        shade = mix(shade, gridColor.rgb, strength * grid(cell + vec2(gridU.w, gridV.w), perPixel));
        vec2 axis = clamp(1.2 - abs(cell + gridOrigin.xy) / perPixel, 0.0, 1.0) * min(2.4 * strength, 1.0);
        shade = mix(mix(shade, axisUColor.rgb, axis.y), axisVColor.rgb, axis.x);
    }
    // Noise of one level hides the bands of a slow gradient.
    float noise = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    result = vec4(shade + noise * zenith.w, 1.0);
}
