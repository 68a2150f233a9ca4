// Variants: SHADOW and SOFT sample the shadow map, SCENERY adds the grid and
// haze, FACETS derives normals for a mesh that has none, and GLASS is translucent.
flat in vec4 color;
out vec4 result;

#if defined(CASTER) || defined(MASK)
void main() {
    result = color;
}
#else
in vec3 point;
in vec3 normal;
in vec4 edge; // an edge lies where a lane is zero

uniform vec4 edgeStrength;
uniform sampler2DShadow shadowMap;

float sunlit(vec3 n) {
#ifdef SHADOW
    vec3 at = (toShadow * vec4(point + (1.6 * n + sun.xyz) * sun.w, 1.0)).xyz;
#ifdef SOFT
    vec3 a = vec3(0.9, 0.35, 0.0) * screen.w, b = vec3(-a.y, a.x, 0.0);
    float lit = 0.25 * (texture(shadowMap, at + a) + texture(shadowMap, at - a) + texture(shadowMap, at + b) + texture(shadowMap, at - b));
#else
    float lit = texture(shadowMap, at);
#endif
    vec2 fromCenter = abs(at.xy - 0.5);
    return mix(1.0, lit, clamp((0.5 - max(fromCenter.x, fromCenter.y)) * 25.0, 0.0, 1.0));
#else
    return 1.0;
#endif
}

float onEdge() {
#if defined(FACETS) || defined(SPECK)
    return 0.0;
#else
    vec4 perPixel = fwidth(edge) + 1e-9;
    vec4 line = clamp(screen.z + 0.5 - abs(edge) / perPixel, 0.0, 1.0);
    line *= edgeStrength * clamp(1.1 - 2.5 * perPixel, 0.0, 1.0);
    return max(max(line.x, line.y), max(line.z, line.w));
#endif
}

void main() {
    float range = length(point);
    vec3 toEye = rayCenter.w > 0.0 ? -rayCenter.xyz : -point / range;
#ifdef FACETS
    vec3 n = normalize(cross(normalize(dFdx(point)), dFdy(point)));
    n *= sign(dot(n, toEye));
#else
    vec3 n = normalize(gl_FrontFacing ? normal : -normal);
#endif
    float facing = clamp(dot(n, toEye), 0.0, 1.0);
    float upward = dot(n, up.xyz);
    float direct = max(dot(n, sun.xyz), 0.0) * sunlit(n);
    vec3 light = mix(vec3(0.15, 0.14, 0.14), vec3(0.27, 0.30, 0.36), 0.5 + 0.5 * upward)
        + vec3(0.78, 0.73, 0.64) * direct + 0.17 * facing;
    vec3 shade = color.rgb * sqrt(light); // colours are gamma-encoded, and light is linear
    float line = onEdge();

#ifdef GLASS
    float rim = 1.0 - facing;
    line = max(line, edgeStrength.w < 0.5 ? 0.7 * rim * rim * rim : 0.0); // round shapes have no edges to show
    result = vec4(mix(shade, color.rgb, 0.5 + 0.5 * line), mix(color.a, 0.95, line));
#else
#ifdef SCENERY
    vec2 cell = gridCell(point) + vec2(gridU.w, gridV.w);
    float level = clamp(4.0 * upward - 2.4, 0.0, 1.0);
    shade *= 1.0 - 0.9 * gridColor.a * level * grid(cell, fwidth(cell) + 1e-9);
    shade *= 1.0 - 0.55 * line;
    float haze = range * range / (range * range + up.w * up.w);
    shade = mix(shade, horizon.rgb, 0.9 * haze);
#else
    float gloss = max(dot(n, normalize(sun.xyz + toEye)), 0.0);
    gloss *= gloss; gloss *= gloss; gloss *= gloss; gloss *= gloss; gloss *= gloss;
    shade = (shade + 0.13 * gloss * direct) * (1.0 - 0.55 * line);
#endif
    result = vec4(shade, 1.0);
#endif
}
#endif
