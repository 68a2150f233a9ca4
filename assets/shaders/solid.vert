// Variants: CASTER draws into the shadow map, MASK into the outline's mask, and
// SPECK draws a whole instance as one point.
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 normalAndEnd; // w: which end of a capsule, -1 or 1
layout(location = 2) in vec4 edgeIn;
layout(location = 3) in vec4 row0;
layout(location = 4) in vec4 row1;
layout(location = 5) in vec4 row2;
layout(location = 6) in vec4 colorIn;
layout(location = 7) in float stretch;

flat out vec4 color;
#if defined(CASTER)
uniform mat4 toLight;
#elif !defined(MASK)
out vec3 point;
out vec3 normal;
out vec4 edge;
#endif

void main() {
    vec4 local = vec4(position.x, position.y + normalAndEnd.w * stretch, position.z, 1.0);
    vec3 placed = vec3(dot(row0, local), dot(row1, local), dot(row2, local));
    color = colorIn;
#if defined(CASTER)
    gl_Position = toLight * vec4(placed, 1.0);
#else
    gl_Position = toClip * vec4(placed, 1.0);
#if !defined(MASK)
    point = placed;
    edge = edgeIn;
#ifdef SPECK
    normal = up.xyz - rayCenter.xyz;
#else
    // Cofactors keep normals true under any scale, even a zero one.
    vec3 n = normalAndEnd.xyz;
    normal = vec3(dot(cross(row1.xyz, row2.xyz), n), dot(cross(row2.xyz, row0.xyz), n), dot(cross(row0.xyz, row1.xyz), n));
    normal /= max(max(abs(normal.x), abs(normal.y)), max(abs(normal.z), 1e-30));
    bool mirrored = dot(cross(row1.xyz, row2.xyz), row0.xyz) < 0.0;
    normal *= (mirrored ? -1.0 : 1.0) * inversesqrt(max(dot(normal, normal), 1e-30));
#endif
#endif
#endif
}
