// Positions are relative to the eye. This block mirrors sceneUniforms in Go.
layout(std140) uniform Scene {
    mat4 toClip;
    mat4 toShadow;
    vec4 rayCenter;  // the line of sight through the picture's centre; w is 1 in a flat view
    vec4 rayRight;   // how it changes towards the right edge
    vec4 rayDown;    // and towards the bottom edge
    vec4 up;         // w: the distance at which haze is half
    vec4 sun;        // towards the light; w: a shadow texel's length
    vec4 gridU;      // the grid's axes, in cells; w: the eye's cell, wrapped
    vec4 gridV;
    vec4 gridNormal; // w: the eye's height above the grid
    vec4 gridColor;
    vec4 gridOrigin; // xy: the eye's cell, not wrapped
    vec4 axisUColor;
    vec4 axisVColor;
    vec4 zenith;
    vec4 horizon;
    vec4 nadir;
    vec4 screen;     // xy: the size in pixels; z: an edge's half width; w: one shadow texel
};

#ifdef FRAGMENT
// gridLines is how much of a pixel is on a line. Crowded lines fade out.
float gridLines(vec2 cell, vec2 perPixel) {
    vec2 pixels = abs(fract(cell + 0.5) - 0.5) / perPixel;
    vec2 line = clamp(1.0 - pixels, 0.0, 1.0) * clamp(1.0 - 6.0 * perPixel, 0.0, 1.0);
    return max(line.x, line.y);
}

float grid(vec2 cell, vec2 perPixel) {
    return max(0.5 * gridLines(cell, perPixel), gridLines(0.1 * cell, 0.1 * perPixel));
}

vec2 gridCell(vec3 point) {
    return vec2(dot(point, gridU.xyz), dot(point, gridV.xyz));
}
#endif
