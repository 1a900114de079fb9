// The first program in C#. It declares just the part of prall.h that it uses. A C `bool` is a `byte` here.

using System;
using System.Runtime.InteropServices;
using static Prall;

Check(prall_world_new(2, out var world));
Check(prall_contour([new(0, 0), new(10, 0), new(10, 2)], 3, 1, out var wedge));
Check(prall_ball(0.05, out var round));
Check(prall_add(world, prall_body(Motion.Fixed, wedge), out _));
var body = prall_body(Motion.Dynamic, round) with { Position = new(8, 0.5), Velocity = new(-1000, 3) };
Check(prall_add(world, body, out var ball));

Check(prall_step(world, 1.0 / 60, out var report));
foreach (var impact in report.Events)
    Console.WriteLine($"{impact.Time:g6} at {impact.Point.X:g6}, {impact.Point.Y:g6}");

var poses = new Pose[1];
Check(prall_poses(world, [ball], 1, poses));
Console.WriteLine($"{poses[0].Position.X:g6}, {poses[0].Position.Y:g6}");
prall_shape_free(wedge);
prall_shape_free(round);
Check(prall_world_free(world));

public static unsafe class Prall
{
    public enum Motion : uint { Dynamic, Fixed, Kinematic }
    public record struct Vector(double X, double Y, double Z = 0);
    public record struct Rotation(double Angle, double X, double Y, double Z, double W);
    public record struct Pose(Vector Position, Rotation Rotation);

    public struct Material
    {
        public double Density, Restitution, Friction, TangentialRestitution, RollingFriction, TwistFriction;
        public Vector SurfaceVelocity;
        public uint Combine, FrictionCombine;
    }

    public struct Body
    {
        public Motion Motion;
        public uint Lock;
        public nint Shape;
        public Vector Position;
        public Rotation Rotation;
        public Vector Velocity, Spin;
        public Material Material;
        public double Mass;
        public Vector CentreOfMass;
        public fixed double Inertia[9];
        public double Damping, SpinDamping, GravityScale;
        public Vector OneWay;
        public ulong Layers, Hits, UserData, Target;
        public nint Ignores, IgnoreCount, Parts, PartCount;
        public byte HasCentreOfMass, LockRotation, Sensor;
    }

    public struct Event
    {
        public double Time;
        public ulong A, B, Joint;
        public Vector Point, Normal;
        public double Impulse;
        public uint Kind, PartA, PartB;
        public byte IsConvex;
    }

    public struct Report
    {
        public Event* First;
        public nuint Count;
        public ulong Stalls, Squeezes, Crushes, Runaways, Strains, TooFast;
        public readonly ReadOnlySpan<Event> Events => new(First, (int)Count);
    }

    public static void Check(int status)
    {
        if (status != 0) throw new InvalidOperationException(Marshal.PtrToStringUTF8(prall_error_message()));
    }

    [DllImport("prall")] public static extern nint prall_error_message();
    [DllImport("prall")] public static extern int prall_world_new(uint dimensions, out nint world);
    [DllImport("prall")] public static extern int prall_world_free(nint world);
    [DllImport("prall")] public static extern int prall_ball(double radius, out nint shape);
    [DllImport("prall")] public static extern int prall_contour(Vector[] points, nuint count, byte closed, out nint shape);
    [DllImport("prall")] public static extern void prall_shape_free(nint shape);
    [DllImport("prall")] public static extern Body prall_body(Motion motion, nint shape);
    [DllImport("prall")] public static extern int prall_add(nint world, Body body, out ulong id);
    [DllImport("prall")] public static extern int prall_step(nint world, double dt, out Report report);
    [DllImport("prall")] public static extern int prall_poses(nint world, ulong[] bodies, nuint count, [Out] Pose[] poses);
}
