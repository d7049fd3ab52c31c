// The GLSL programs: one for every surface, one for its shadow, and one for every line.

const COMMON = `#version 300 es
precision highp float;
uniform mat4 camera;
uniform vec3 eye;
uniform float cut, stud, opacity, lift;

// Overlays slide toward the eye, which puts them over their floor without moving them on the screen.
vec4 project(vec3 point) { return camera * vec4(point + normalize(eye - point) * lift, 1.0); }
`;

const SURFACE_VERTEX = `${COMMON}
layout(location = 0) in vec3 corner;
layout(location = 1) in vec4 place; // w: the foot of an upright box
layout(location = 2) in vec4 turn;
layout(location = 3) in vec4 scale; // w: 1 for a box, whose edges are drawn
layout(location = 4) in vec4 paint;
out vec3 world, local;
flat out vec4 color;

void main() {
  vec3 point = corner * scale.xyz;
  world = place.xyz + point + 2.0 * cross(turn.xyz, cross(turn.xyz, point) + turn.w * point);
  // An upright box is shortened rather than cut open, so that a wall keeps a top.
  if (place.w < cut) world.y = min(world.y, cut - 0.01 * stud);
  local = corner * scale.w;
  color = paint / 255.0;
  gl_Position = project(world);
}`;

const SURFACE_FRAGMENT = `${COMMON}
uniform highp sampler2DShadow shadows;
uniform mat4 sunCamera;
uniform vec3 sun;
uniform float lit, texel, greyness;
in vec3 world, local;
flat in vec4 color;
out vec4 pixel;

float sunlight(vec3 normal) {
  vec3 at = (sunCamera * vec4(world + normal * texel * 2.0, 1.0)).xyz * 0.5 + 0.5;
  if (any(greaterThan(abs(at - 0.5), vec3(0.5)))) return 1.0;
  vec2 spread = vec2(0.7, -0.7) / float(textureSize(shadows, 0).x);
  return 0.25 * (texture(shadows, at + vec3(spread.xx, 0)) + texture(shadows, at + vec3(spread.xy, 0))
    + texture(shadows, at + vec3(spread.yx, 0)) + texture(shadows, at + vec3(spread.yy, 0)));
}

float edge() {
  vec3 width = max(fwidth(local), 1e-5);
  vec3 pixels = (1.0 - abs(local)) / width;
  float middle = max(min(pixels.x, pixels.y), min(max(pixels.x, pixels.y), pixels.z));
  return 1.0 - smoothstep(0.3, 1.3, middle);
}

void main() {
  vec3 normal = normalize(cross(dFdx(world - eye), dFdy(world - eye)));
  float outline = edge();
  if (world.y > cut) discard;
  vec3 shade = mix(color.rgb, vec3(0.2 + 0.65 * dot(color.rgb, vec3(0.3, 0.55, 0.15))), greyness);
  if (lit > 0.0) {
    vec3 sky = mix(vec3(0.20, 0.19, 0.20), vec3(0.36, 0.41, 0.52), normal.y * 0.5 + 0.5);
    vec3 fill = vec3(0.10, 0.11, 0.13) * max(dot(normal, normalize(eye - world)), 0.0);
    vec3 direct = vec3(0.74, 0.66, 0.52) * max(dot(normal, sun), 0.0) * sunlight(normal);
    shade = pow(pow(shade, vec3(2.2)) * (sky + fill + direct), vec3(1.0 / 2.2)) * (1.0 - 0.2 * outline);
    bool isInterior = !gl_FrontFacing && cut < 1e29;
    if (isInterior || world.y > cut - 0.02 * stud) shade = mix(color.rgb, vec3(0.10, 0.12, 0.16), 0.7);
  }
  pixel = vec4(shade, color.a * opacity);
}`;

const SHADOW_FRAGMENT = `${COMMON}
in vec3 world;
void main() { if (world.y > cut) discard; }`;

const LINE_VERTEX = `${COMMON}
uniform vec2 screen;
layout(location = 0) in vec3 corner; // x: along the line, y: across it
layout(location = 1) in vec4 start; // w: width in pixels
layout(location = 2) in vec4 end;
layout(location = 3) in vec4 paint;
out vec3 world;
flat out vec4 color;

void main() {
  vec4 a = project(start.xyz), b = project(end.xyz);
  vec2 along = normalize((b.xy * a.w - a.xy * b.w) * screen + 1e-9);
  world = mix(start.xyz, end.xyz, corner.x);
  color = paint / 255.0;
  gl_Position = mix(a, b, corner.x);
  gl_Position.xy += vec2(-along.y, along.x) * corner.y * start.w / screen * gl_Position.w;
}`;

const LINE_FRAGMENT = `${COMMON}
in vec3 world;
flat in vec4 color;
out vec4 pixel;
void main() {
  if (world.y > cut) discard;
  pixel = vec4(color.rgb, color.a * opacity);
}`;

export const SURFACE = [SURFACE_VERTEX, SURFACE_FRAGMENT];
export const SHADOW = [SURFACE_VERTEX, SHADOW_FRAGMENT];
export const LINE = [LINE_VERTEX, LINE_FRAGMENT];
