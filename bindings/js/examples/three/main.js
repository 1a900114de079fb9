// A wall of bricks to shoot at. Each kind of body is one instanced mesh, fed from prall's bulk reads.

import { Body, init, Shape, World3 } from "prall";
import * as THREE from "three";

const [DT, MOST] = [1 / 60, 100];

await init();
const world = new World3({ gravity: [0, -9.81, 0] });

const scene = new THREE.Scene();
scene.background = new THREE.Color("#cfe3f5");
const sun = new THREE.DirectionalLight("white", 2);
sun.position.set(-6, 7, 2);
sun.castShadow = true;
const ground = new THREE.Mesh(new THREE.PlaneGeometry(200, 200), new THREE.MeshLambertMaterial({ color: "#8fae7e" }));
ground.rotateX(-Math.PI / 2).receiveShadow = true;
scene.add(sun, new THREE.HemisphereLight("white", "#556", 1.5), ground);
world.add(Body.fixed(Shape.plane([0, 1, 0]), { material: "stone" }));

/** Bodies of one shape, of which the oldest goes when there are too many. */
class Crowd {
  /** @type {number[]} */
  bodies = [];
  positions = new Float32Array(3 * MOST);
  rotations = new Float32Array(4 * MOST);

  constructor(/** @type {Shape} */ shape, /** @type {THREE.BufferGeometry} */ geometry, /** @type {string} */ color) {
    this.shape = shape;
    this.mesh = new THREE.InstancedMesh(geometry, new THREE.MeshLambertMaterial({ color }), MOST);
    Object.assign(this.mesh, { castShadow: true, receiveShadow: true, frustumCulled: false });
    scene.add(this.mesh);
  }

  add(/** @type {import("prall").BodyOptions<3>} */ options) {
    this.bodies.push(world.add(Body.dynamic(this.shape, options)));
    for (const oldest of this.bodies.splice(0, this.bodies.length - MOST)) world.remove(oldest);
  }

  follow() {
    world.positions(this.bodies, this.positions);
    world.rotations(this.bodies, this.rotations);
    const place = new THREE.Object3D();
    this.bodies.forEach((_, index) => {
      place.position.fromArray(this.positions, 3 * index);
      place.quaternion.fromArray(this.rotations, 4 * index);
      place.updateMatrix();
      this.mesh.setMatrixAt(index, place.matrix);
    });
    this.mesh.count = this.bodies.length;
    this.mesh.instanceMatrix.needsUpdate = true;
  }
}

const bricks = new Crowd(Shape.cuboid([0.3, 0.15, 0.15]), new THREE.BoxGeometry(0.6, 0.3, 0.3), "#c8673f");
const shots = new Crowd(Shape.ball(0.15), new THREE.SphereGeometry(0.15), "#30343f");
for (let row = 0; row < 8; row++) {
  for (let column = 0; column < 8 - row; column++) {
    bricks.add({ at: [0.66 * (column + row / 2 - 3.5), 0.15 + 0.3 * row, 0], material: "stone" });
  }
}

const camera = new THREE.PerspectiveCamera(50);
camera.position.set(2, 2.5, 7);
camera.lookAt(0, 1, 0);
const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement);

function fit() {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
fit();
addEventListener("resize", fit);

addEventListener("pointerdown", ({ clientX, clientY }) => {
  const aim = new THREE.Raycaster();
  aim.setFromCamera(new THREE.Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight), camera);
  // It flies further in a step than a brick is thick, and needs no flag for that.
  const velocity = aim.ray.direction.multiplyScalar(60).toArray();
  shots.add({ at: aim.ray.origin.toArray(), velocity, material: "steel" });
});

const counter = /** @type {HTMLElement} */ (document.querySelector("#impacts"));
let [last, owed, impacts] = [performance.now(), 0, 0];
renderer.setAnimationLoop((now) => {
  [last, owed] = [now, Math.min(owed + (now - last) / 1000, 0.1)];
  for (; owed >= DT; owed -= DT) impacts += world.step(DT).impacts().length;
  counter.textContent = String(impacts);
  bricks.follow();
  shots.follow();
  renderer.render(scene, camera);
});
